//! Every way to write the same map gives the same map.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use trompe_core::Image;
use trompe_core::glam::{ivec2, uvec2};

use crate::fixture::*;

const GIDS: [u32; 4] = [BRICK, 0, BRICK | MIRROR_X, WATER];

/// `gids` in base64, after `compression`.
pub fn encode(gids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => {
            packed = ruzstd::encoding::compress_to_vec(
                &bytes[..],
                ruzstd::encoding::CompressionLevel::Fastest,
            )
        }
        _ => packed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(packed)
}

/// A JSON map of 2×2 cells on the sheet.
pub fn tmj(tileset: &str, layers: &str) -> String {
    format!(
        r#"{{"height": 2, "layers": [{layers}], "tileheight": 8, "tilewidth": 8, "type": "map", "width": 2,
"tilesets": [{{{tileset} "firstgid": 1, "image": "sheet.png", "tileheight": 8, "tilewidth": 8}}]}}"#
    )
}

fn json_layer(members: &str) -> String {
    format!(r#"{{{members}, "height": 2, "type": "tilelayer", "width": 2}}"#)
}

#[track_caller]
fn assert_is_the_map(text: impl AsRef<[u8]>, others: &[(&str, &[u8])]) {
    let flat = load(text, others).unwrap().flat().unwrap();
    assert_eq!((flat.width(), flat.height()), (16, 16));
    assert_picture(&flat, |x, y| match (x / 8, y / 8) {
        (0, 0) => texel(BRICK, x, y),
        (0, _) => texel(BRICK, 7 - x, y - 8),
        (_, 0) => trompe_core::Color::TRANSPARENT,
        _ => texel(WATER, 0, 0),
    });
}

#[test]
fn every_encoding_in_xml() {
    let xml =
        |data: String| tmx([2, 2], "", &format!(r#"<layer width="2" height="2">{data}</layer>"#));
    assert_is_the_map(
        xml(format!("<data encoding='csv'>\n{},\n{}\n</data>", csv(&GIDS[..2]), csv(&GIDS[2..]))),
        &[],
    );
    let element =
        |gid| if gid == 0 { "<tile/>\n".to_owned() } else { format!("<tile gid='{gid}'/>\n") };
    assert_is_the_map(xml(format!("<data>{}</data>", GIDS.map(element).concat())), &[]);
    for packing in ["", "zlib", "gzip", "zstd"] {
        let data = encode(&GIDS, packing);
        assert_is_the_map(
            xml(format!("<data encoding='base64' compression='{packing}'>\n {data}\n</data>")),
            &[],
        );
    }
}

#[test]
fn every_encoding_in_json() {
    assert_is_the_map(tmj("", &json_layer(&format!(r#""data": [{}]"#, csv(&GIDS)))), &[]);
    for packing in ["", "zlib", "gzip", "zstd"] {
        let data = encode(&GIDS, packing);
        let members =
            format!(r#""compression": "{packing}", "data": "{data}", "encoding": "base64""#);
        assert_is_the_map(tmj("", &json_layer(&members)), &[]);
    }
}

#[test]
fn either_format_takes_tilesets_in_either() {
    let xml = r#"<tileset tilewidth="8" tileheight="8"><image source="../sheet.png"/></tileset>"#;
    let json = r#"{"image": "../sheet.png", "tilewidth": 8, "tileheight": 8, "type": "tileset"}"#;
    let size = r#"width="2" height="2" tilewidth="8" tileheight="8""#;
    let layers = json_layer(&format!(r#""data": [{}]"#, csv(&GIDS)));
    let maps = [
        // Not closing itself makes some readers lose all that follows.
        format!(
            r#"<map {size}><tileset firstgid="1" source="sets/a"></tileset>{}</map>"#,
            grid("", 2, &GIDS)
        ),
        format!(
            r#"{{"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [{layers}], "tilesets": [{{"firstgid": 1, "source": "sets\\A"}}]}}"#
        ),
    ];
    for map in maps {
        for tileset in [xml, json] {
            assert_is_the_map(&map, &[("sets/a", tileset.as_bytes())]);
        }
    }
}

#[test]
fn files_as_windows_saves_them() {
    let json = tmj("", &json_layer(&format!(r#""data": [{}]"#, csv(&GIDS))));
    for text in [tmx([2, 2], "", &grid("café", 2, &GIDS)), json] {
        let marked = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
        assert_is_the_map(&marked, &[]);
        assert_is_the_map(Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)), &[]);
        assert_is_the_map(Vec::from_iter(text.chars().map(|latin_1| latin_1 as u8)), &[]);
    }
}

#[test]
fn numbers_as_strings_or_with_a_point() {
    let data = format!(r#""data": ["2", 0.0, "{}", 4]"#, GIDS[2]);
    let text = tmj("", &json_layer(&data)).replace(": 8", r#": "8""#).replace(": 2", ": 2.0");
    assert_is_the_map(text, &[]);
}

#[test]
fn tile_properties_in_every_age_of_json() {
    let modern = r#""tiles": [{"id": 1, "properties": [{"name": "Height", "type": "string", "value": "2"}]}],"#;
    let old = r#""tileproperties": {"1": {"height": 2}}, "tiles": {"1": {"type": "x"}},"#;
    for tileset in [modern, old] {
        let map = load(tmj(tileset, &json_layer(r#""data": [2, 1, 1, 1]"#)), &[]).unwrap();
        assert_eq!(profile(&raise(&map)), ["2", "0"]);
    }
}

#[test]
fn an_infinite_map_spans_its_occupied_chunks() {
    let chunk =
        |x, y, gid| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">0,{gid}</chunk>"#);
    let chunks = chunk(-16, -16, BRICK) + &chunk(16, 0, WATER) + &chunk(160, 0, 0);
    let body = format!(
        r#"<layer><data encoding="csv">{chunks}</data></layer><objectgroup><object x="0" y="8"/></objectgroup>"#
    );
    let xml = tmx([1, 1], "", &body).replace("<map", r#"<map infinite="1""#);
    let chunk = |x, y, gid| {
        format!(
            r#"{{"data": "{}", "height": 1, "width": 2, "x": {x}, "y": {y}}}"#,
            encode(&[0, gid], "zlib")
        )
    };
    let members = format!(
        r#""chunks": [{}, {}], "compression": "zlib", "encoding": "base64""#,
        chunk(-16, -16, BRICK),
        chunk(16, 0, WATER)
    );
    let layers =
        json_layer(&members) + r#", {"type": "objectgroup", "objects": [{"x": 0, "y": 8}]}"#;
    for text in [xml, tmj("", &layers).replacen('{', r#"{"infinite": true,"#, 1)] {
        let map = load(text, &[]).unwrap();
        assert_eq!((map.origin(), map.size()), (ivec2(-16, -16), uvec2(48, 32)));
        let scene = raise(&map);
        assert_eq!(slabs(&scene, 1, 0), [trompe_core::Slab::ground(0.0, art(BRICK))]);
        assert_eq!(slabs(&scene, 33, 16), [trompe_core::Slab::ground(0.0, art(WATER))]);
        assert_eq!(map.objects().next().unwrap().position().to_array(), [16.0, 17.0]);
    }
}

#[test]
fn more_tiles_than_two_bytes_can_count() {
    let colors =
        Image::from_fn(300, 300, |x, y| trompe_core::Color::hex((y * 300 + x) * 151)).unwrap();
    let layer = grid("", 300, &Vec::from_iter(1..=90_000));
    let text =
        tmx([300, 300], "", &layer).replace(r#"="8""#, r#"="1""#).replace("sheet.png", "big.png");
    assert_eq!(load(text, &[("big.png", &png(&colors))]).unwrap().flat().unwrap(), colors);
}
