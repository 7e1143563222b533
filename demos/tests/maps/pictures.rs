//! What each option does to the picture.

use crate::fixture::*;

/// From 10 above the middle cell, with 20 pixels to the tile. Pixel (100, 100) is under the eye.
const ABOVE: &str = "--bare --size 200x200 --eye 4.5,10,4.5 --tile-px 20";
const UNLIT: &str = "--sun none --ambient 1";

/// Where the top of the red block is, at a height.
fn red_top(height: f32) -> Option<[u32; 2]> {
    let pixel = |x: f32| (100.0 + x * 200.0 / (10.0 - height)).round() as u32;
    Some([pixel(1.5), pixel(2.5) - 1])
}

#[test]
fn the_command_line_wins_over_the_rules_file_and_that_over_a_guess() {
    let folder = Folder::new("walls");
    let red = |options| span(&folder.picture(&format!("{ABOVE} {UNLIT} {options}")), 100, RED);
    assert_eq!(red(""), red_top(1.5));
    assert_eq!(red("--no-guess"), red_top(0.0));

    folder.write("level.trompe.toml", "version = 1\n[[tiles]]\nids = 2\nheight = 2");
    folder.write("other.toml", "version = 1\n[[layer]]\nname = 'walls'\nheight = 3");
    assert_eq!(red(""), red_top(2.0));
    assert_eq!(red("--rules other.toml"), red_top(3.0));
    assert_eq!(red("--layer walls=1 --layer W*=4"), red_top(4.0));
    assert_eq!(red("--tiles 9,2-3=1 --layer walls=4"), red_top(1.0));
    assert_eq!(red("--layer walls=over,height=3"), red_top(3.0));
    assert_eq!(red("--tiles 2=hidden"), None);
}

#[test]
fn flat_is_the_map_at_one_texel_to_the_pixel() {
    let picture = Folder::new("walls").picture("--flat --layer walls=3 --ambient 0.2");
    assert_eq!(picture.dimensions(), (72, 72));
    for (x, y, pixel) in picture.enumerate_pixels() {
        let expected = match (x / 8, y / 8) {
            (6, 4) => RED,
            (2, 4) => GREY,
            _ => FLOOR,
        };
        assert_eq!(pixel.0, expected, "at {x}, {y}");
    }
}

#[test]
fn bare_has_the_sun_but_no_player_or_contact_shading() {
    let folder = Folder::new("walls");
    let shades = |options: &str| {
        let mut colors: Vec<_> = folder.picture(options).pixels().map(|pixel| pixel.0).collect();
        colors.sort_unstable();
        colors.dedup();
        colors.len()
    };
    // The background, the floor, and a top and a side of each block.
    assert_eq!(shades(&format!("{ABOVE} {UNLIT}")), 6);
    assert_eq!(shades(ABOVE), 7, "the floor in shadow");
    assert!(shades(&ABOVE.replace("--bare", "")) > 30);
    let sunlit = folder.picture(ABOVE)[(100, 170)].0;
    assert!((0..3).all(|channel| sunlit[channel].abs_diff(FLOOR[channel]) <= 2), "{sunlit:?}");
}

#[test]
fn light_options_replace_the_default_light() {
    let folder = Folder::new("walls");
    let red_at = |options, x| folder.picture(&format!("{ABOVE} {options}"))[(x, 100)].0[0];
    let sun = "--ambient 0.2 --sun -1,-1,0,0.5";
    assert_eq!(red_at(sun, 110), 40, "in the red block's shadow");
    assert!(red_at(sun, 80).abs_diff(111) <= 1);
    let lamp = "--ambient 0 --sun none --light 4.5,1,4.5,9";
    assert!(red_at(lamp, 100) > 120);
    assert_eq!(red_at(lamp, 180), 0);
    assert_eq!(red_at("--ambient 0 --sun none --light none", 100), 0);
}

#[test]
fn a_perspective_camera_sees_a_wall_and_its_reflection() {
    let folder = Folder::new("walls");
    let view = format!("--bare --size 100x100 --eye 6.5,1,9 --look 6.5,0,5 {UNLIT}");
    let picture = |options| folder.picture(&format!("{view} {options}"));
    let (plain, side) = (picture("--fov 60"), [200, 0, 0]);
    assert_eq!([plain[(50, 45)].0, plain[(50, 55)].0], [side, FLOOR]);
    assert_eq!(picture("--fov 60 --reflect 1")[(50, 55)].0, side);
    assert_eq!(span(&picture("--fov 5"), 45, side), Some([0, 99]));
}

#[test]
fn threads_and_frames_leave_a_still_picture_alone() {
    let folder = Folder::new("walls");
    let one = folder.picture(&format!("{ABOVE} --threads 1 --backend minifb"));
    assert!(one == folder.picture(&format!("{ABOVE} --threads 3 --frames 20")));
}

#[test]
fn pixel_art_starts_at_a_whole_scale_and_tilts_on_request() {
    let folder = Folder::new("second");
    let flat = folder.picture(&format!("--bare {UNLIT}"));
    assert_eq!(span(&flat, 360, RED), Some([552, 599]));
    let tilted = folder.picture(&format!("--bare {UNLIT} --tilt 50"));
    let width = |row| span(&tilted, row, FLOOR).map(|[first, last]| last - first);
    assert!(width(260).is_some() && width(260) < width(460));
}
