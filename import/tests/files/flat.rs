//! The flat picture follows Tiled's way of composing a map.

use trompe_core::{Color, Image};

use crate::fixture::*;

const CLEAR: Color = Color::TRANSPARENT;

fn flat(width: usize, tiles: &str, layers: &[String]) -> Image {
    row(width, tiles, layers).flat().unwrap()
}

#[test]
fn the_diagonal_flip_comes_first() {
    for flags in (0..8).map(|bits| bits << 29) {
        // Bit 28 turns hexagons, and means nothing here.
        assert_picture(&flat(1, "", &[layer("", &[BRICK | flags | 1 << 28])]), |x, y| {
            let x = if flags & MIRROR_X != 0 { 7 - x } else { x };
            let y = if flags & MIRROR_Y != 0 { 7 - y } else { y };
            if flags & SWAP != 0 { texel(BRICK, y, x) } else { texel(BRICK, x, y) }
        });
    }
}

#[test]
fn layers_paint_in_order_unless_hidden() {
    let hidden_group = format!(r#"<group visible="0">{}</group>"#, layer("", &[WATER]));
    let layers = [
        layer("", &[GRASS]),
        layer("", &[FENCE]),
        with(&layer("", &[RED]), "visible='0'"),
        hidden_group,
    ];
    assert_picture(&flat(1, "", &layers), |x, y| {
        texel(if y == 3 || y == 4 { FENCE } else { GRASS }, x, y)
    });
}

#[test]
fn a_group_hands_down_opacity_tint_and_offset() {
    let inner = with(&layer("", &[WATER]), "opacity='0.5' tintcolor='#ff80ff' offsetx='1'");
    let group = format!(
        "<group opacity='0.5' tintcolor='#ffff00' offsetx='2' offsety='-2'>{inner}</group>"
    );
    let picture = flat(1, "", &[group]);
    assert_eq!((picture.width(), picture.height()), (11, 10));
    assert_picture(
        &picture,
        |x, y| if x >= 3 && y < 8 { Color::rgba(0x40, 0x48, 0, 64) } else { CLEAR },
    );
}

#[test]
fn sheets_are_cut_by_their_real_size_with_margin_and_spacing() {
    let spaced = Image::from_fn(21, 21, |x, y| match ((x + 9) % 10, (y + 9) % 10) {
        (x_in @ 0..8, y_in @ 0..8) => texel(1 + x / 10 + 2 * (y / 10), x_in, y_in),
        _ => Color::WHITE,
    });
    let text = tmx([2, 1], "", &layer("", &[BRICK, WATER]))
        .replace("sheet.png", "spaced.png")
        .replace("<tileset", "<tileset margin='1' spacing='2' columns='7' tilecount='4000000000'");
    let map = load(text, &[("spaced.png", &png(&spaced.unwrap()))]).unwrap();
    assert_picture(&map.flat().unwrap(), |x, y| texel(if x < 8 { BRICK } else { WATER }, x % 8, y));
}

#[test]
fn a_color_key_is_transparent() {
    let text = tmx([1, 1], "", &(layer("", &[GRASS]) + &layer("", &[RED])))
        .replace("<image", "<image trans='ff0000'");
    assert_eq!(load(text, &[]).unwrap().flat().unwrap(), art(GRASS));
}

#[test]
fn an_animated_tile_shows_its_first_frame() {
    let tile = r#"<tile id="0"><animation><frame tileid="3" duration="100"/><frame tileid="0" duration="100"/></animation></tile>"#;
    assert_eq!(flat(1, tile, &[layer("", &[GRASS])]), art(WATER));
}

#[test]
fn a_tile_offset_moves_art_but_not_the_canvas() {
    let picture = flat(1, "<tileoffset x='2' y='-3'/>", &[layer("", &[BRICK])]);
    assert_picture(
        &picture,
        |x, y| if x >= 2 && y < 5 { texel(BRICK, x - 2, y + 3) } else { CLEAR },
    );
}

/// A 2×2 map whose tiles 100 and 105 are images of their own: 16×16 of red, and part of the sheet.
fn collection(attributes: &str, order: &str, gids: [u32; 4]) -> Image {
    let tiles = r#"<tile id="0"><image source="big.png"/></tile><tile id="5" x="8" width="8"><image source="sheet.png"/></tile>"#;
    let body =
        format!("<tileset firstgid='100' {attributes}>{tiles}</tileset>{}", grid("", 2, &gids));
    let big = png(&Image::from_fn(16, 16, |_, _| texel(RED, 0, 0)).unwrap());
    let text = tmx([2, 2], "", &body).replace("<map", &format!("<map renderorder='{order}'"));
    load(text, &[("big.png", &big)]).unwrap().flat().unwrap()
}

#[test]
fn large_tiles_stand_on_the_bottom_left_and_go_in_render_order() {
    for (order, is_covered) in [
        ("right-down", [true, false]),
        ("left-down", [true; 2]),
        ("right-up", [false; 2]),
        ("left-up", [false, true]),
    ] {
        assert_picture(&collection("", order, [105, 0, 100, 105]), |x, y| {
            let is_brick = x / 8 == y / 8 && !is_covered[x as usize / 8];
            texel(if is_brick { BRICK } else { RED }, x % 8, y % 8)
        });
    }
}

#[test]
fn tiles_can_be_scaled_to_the_grid() {
    let picture = collection("tilerendersize='grid'", "right-down", [0, 0, 100, 0]);
    assert_picture(&picture, |x, y| if x < 8 && y >= 8 { texel(RED, 0, 0) } else { CLEAR });
}
