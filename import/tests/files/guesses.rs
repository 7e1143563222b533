//! What becomes of a map that says nothing about heights.

use trompe_core::Slab;
use trompe_import::{Reason, Role, Rules};

use crate::fixture::*;

/// The one cell of a map with grass under `upper`.
fn on_grass(tiles: &str, upper: String) -> String {
    profile(&raise(&row(1, tiles, &[layer("ground", &[GRASS]), upper]))).remove(0)
}

#[test]
fn whole_words_in_names_count_in_any_case() {
    for (names, cell) in [
        (&["walls", "WALL 2", "innerWalls", "level_wall"][..], "1.5"),
        (&["Solid", "blocking", "Obstacles"], "1"),
        (&["Collision", "wall collisions"], "0 |"),
        (&["Above Player", "Over", "roofs", "Canopies"], "0 ~1.5?"),
        (
            &[
                "water_nonblocking",
                "NonBlocking",
                "no collision",
                "wallpaper",
                "Ground overlay",
                "Below Player",
                "cover",
            ],
            "0",
        ),
    ] {
        for name in names {
            assert_eq!(on_grass("", layer(name, &[RED])), cell, "{name}");
        }
    }
    assert_eq!(
        on_grass("", format!("<group name='Walls'>{}</group>", layer("east", &[RED]))),
        "1.5"
    );
}

#[test]
fn a_mask_is_not_drawn_and_works_while_hidden() {
    for attributes in ["", "visible='0'"] {
        let scene = raise(&row(
            1,
            "",
            &[layer("", &[WATER]), with(&layer("Collision", &[DOT]), attributes)],
        ));
        assert_eq!(slabs(&scene, 0, 0), [Slab::ground(0.0, art(WATER)), Slab::barrier(0.0, 4.0)]);
    }
    assert_eq!(on_grass("", with(&layer("walls", &[RED]), "visible='0'")), "0 |");
    assert_eq!(on_grass("", with(&layer("roof", &[RED]), "visible='0'")), "0");
}

#[test]
fn a_collision_layer_of_real_art_is_drawn() {
    let map = row(5, "", &[layer("collision", &[GRASS, BRICK, FENCE, RED, RING])]);
    assert_eq!(profile(&raise(&map)), ["1", "1", "0 1", "1", "0 1"]);
}

#[test]
fn properties_and_shapes_mark_solids() {
    assert_eq!(on_grass("", layer_with("", &[RED], &[("Solid", "TRUE")])), "1");
    assert_eq!(on_grass("", layer_with("walls", &[RED], &[("solid", "false")])), "0");
    assert_eq!(on_grass(&tile_with(RED, &[("collides", "true")]), layer("", &[RED])), "1");
    assert_eq!(on_grass(&tile_with(RED, &[("wall", "true")]), layer("", &[RED])), "1");
    assert_eq!(on_grass(&tile_with(RED, &[("collides", "false")]), layer("", &[RED])), "0");
    let shape = |width| {
        format!(
            "<tile id='4'><objectgroup><object width='{width}' height='8'/></objectgroup></tile>"
        )
    };
    assert_eq!(on_grass(&shape(7.6), layer("", &[RED])), "1");
    assert_eq!(on_grass(&shape(4.0), layer("", &[RED])), "0 1");
}

#[test]
fn water_is_solid_but_not_tall() {
    assert_eq!(on_grass(&tile_with(WATER, &[("collides", "true")]), layer("", &[WATER])), "0 |");
    assert_eq!(on_grass("", layer_with("Lava", &[RED], &[("solid", "true")])), "0 |");
}

#[test]
fn a_layer_with_one_height_is_not_guessed_at() {
    let map = row(2, &tile_with(RED, &[("height", "3")]), &[layer("walls", &[RED, BRICK])]);
    assert_eq!(profile(&raise(&map)), ["3", "0"]);
}

#[test]
fn a_door_among_marked_walls_lets_a_walker_through() {
    let marks = [RED, BRICK].map(|gid| tile_with(gid, &[("collides", "true")])).concat();
    let map = row(3, &marks, &[layer("walls", &[RED, FENCE, BRICK])]);
    assert_eq!(profile(&raise(&map)), ["1.5", "0 1.3?", "1.5"]);
}

#[test]
fn props_rise_but_roads_and_pebbles_do_not() {
    let map = row(7, "", &[layer("Objects", &[RING, DOT, FENCE, FENCE, FENCE, FENCE, FENCE])]);
    assert_eq!(profile(&raise(&map))[..3], ["0 0.6", "0", "0"]);
}

#[test]
fn roofs_that_share_a_layer_with_doors_join_their_buildings() {
    let layers = [layer("Houses", &[BRICK, 0]), layer("Doors/roofs", &[DOT, RED])];
    assert_eq!(profile(&raise(&row(2, "", &layers))), ["1.5", "1.5"]);
}

#[test]
fn a_mask_raises_the_thing_that_it_is_there_for() {
    let layers = [
        layer("", &[GRASS; 3]),
        layer("", &[RING, RING, WATER]),
        layer("collision", &[RED, 0, RED]),
    ];
    assert_eq!(profile(&raise(&row(3, "", &layers))), ["0 0.6? |", "0", "0 |"]);
}

#[test]
fn the_plan_gives_each_role_and_its_reason() {
    let layers = [layer("floor", &[GRASS, RED]), layer("Walls", &[BRICK, 0])];
    let map = row(2, &tile_with(RED, &[("collides", "true"), ("role", "enemy")]), &layers);
    let plan = map.plan(&Rules::new().with_layer("wals", 2.0)).unwrap();
    let walls = &plan.layers[1].verdict;
    assert_eq!(
        (walls.role, walls.height, &walls.reason),
        (Role::Solid, Some(1.5), &Reason::Name("walls".into()))
    );
    let expected = r#"tile layer "floor": floor (guessed from the word "floor")
  1 tile: solid, height 1 (guessed from the property "collides")
tile layer "Walls": solid, height 1.5 (guessed from the word "walls")
warning: layer "floor": the property `role` is "enemy", not one of floor, solid, mask, over, upright, hidden, so it is ignored
warning: the rule for layer "wals" matches nothing in the map"#;
    assert_eq!(plan.to_string(), expected);
    assert!(plan.raises_anything());
    assert!(!map.plan(&Rules::new().with_guesses(false)).unwrap().raises_anything());
    assert!(!row(1, "", &[layer("walls", &[0])]).plan(&Rules::new()).unwrap().raises_anything());
}

#[test]
fn a_thing_on_an_unmarked_layer_rises_but_a_patch_of_ground_does_not() {
    let art = [RING, 0, DOT, 0, FENCE, RED, 0, WEDGE];
    let cells = profile(&raise(&row(8, "", &[layer("", &[GRASS; 8]), layer("", &art)])));
    assert_eq!(cells, ["0 0.6?", "0", "0", "0", "0", "0", "0", "0"]);

    // The same bar is a thing where it does not lead into the patch.
    let turned = [FENCE | SWAP, RED];
    let cells = profile(&raise(&row(2, "", &[layer("", &[GRASS; 2]), layer("", &turned)])));
    assert_eq!(cells, ["0 0.6?", "0"]);
}

#[test]
fn art_is_not_judged_on_a_map_that_gives_heights() {
    let layers = [layer("", &[GRASS, WATER]), layer("", &[RING, 0])];
    let walls = layer_with("", &[0, 0], &[("height", "2")]);
    assert_eq!(profile(&raise(&row(2, "", &layers))), ["0 0.6?", "0 |"]);
    assert_eq!(profile(&raise(&row(2, "", &[layers.concat(), walls]))), ["0", "0"]);
}

#[test]
fn unmarked_water_blocks_out_of_doors_except_under_a_bridge() {
    let layers = [layer("", &[GRASS, WATER, WATER, WATER]), layer("", &[0, 0, RED, DOT])];
    assert_eq!(profile(&raise(&row(4, "", &layers))), ["0", "0 |", "0", "0 |"]);
    assert_eq!(profile(&raise(&row(2, "", &[layer("", &[RED, WATER])]))), ["0", "0"]);

    let marked = tile_with(RED, &[("collides", "true")]);
    let map = row(3, &marked, &[layer("", &[GRASS, WATER, RED])]);
    assert_eq!(profile(&raise(&map)), ["0", "0", "1"]);
}

#[test]
fn a_bar_among_objects_is_a_door() {
    let object = |gid, x| format!("<object gid='{gid}' x='{x}' y='8' width='8' height='8'/>");
    let items =
        format!("<objectgroup name='items'>{}</objectgroup>", object(FENCE, 0) + &object(RING, 8));
    let map = row(2, "", &[layer("", &[GRASS; 2]), items]);
    assert_eq!(profile(&raise(&map)), ["0 1.3", "0 0.6"]);
}
