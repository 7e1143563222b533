//! OBJ and MTL.

use trompe_core::glam::{Vec3, vec3};
use trompe_core::{Color, Image, Mesh, Model, Scene};
use trompe_import::{Error, Loader};

use crate::fixture::*;

pub const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nmtllib my paints.mtl\n\
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\nusemtl Material #1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n";
pub const PAINTS: &str =
    "# paints\nnewmtl Material #1\nKd 0.5 1 1\nmap_Kd -bm 1 art\\Brick 1.png\n";

pub fn model(obj: impl AsRef<[u8]>, mtl: impl AsRef<[u8]>) -> Result<Mesh, Error> {
    let brick = png(&art(BRICK));
    let files =
        [("a.obj", obj.as_ref()), ("my paints.mtl", mtl.as_ref()), ("art/brick 1.png", &brick)];
    Loader::from_memory(files).obj("a.obj")
}

/// The unit square of the xy plane, from +z.
fn front(mesh: &Mesh) -> Image {
    let mut scene = Scene::new();
    scene.add(Model::new(mesh, Vec3::ZERO).unwrap());
    view(&scene, [1, 1], vec3(0.5, 0.5, 0.0), Vec3::NEG_Z)
}

#[test]
fn a_texture_is_upright_and_tinted_however_the_file_was_saved() {
    let windows =
        |text: &str| format!("\u{feff}{}", text.replace('\n', " \r\n").replace("v ", "v\t"));
    let backwards = SQUARE.replace("1/1/1 2/2/1", "-4/-4/-1 \\\n -3/2") + "v 9 9 9 # unused";
    let capitals = SQUARE.replace("\nf", "\nF").replace("Material", "MATERIAL");
    for (obj, mtl) in [
        (SQUARE.to_owned(), PAINTS.to_owned()),
        (windows(SQUARE), windows(PAINTS)),
        (backwards, PAINTS.replace("Kd", "KD")),
        (capitals, PAINTS.to_owned()),
    ] {
        assert_picture(&front(&model(obj, mtl).unwrap()), |x, y| Color {
            r: 100,
            ..texel(BRICK, x, y)
        });
    }
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let obj = "v 1 .5 0\nv .5 .5 0\nv .5 1 0\nv 0 1 0\nv 0 0 0\nv 1 0 0\nf 1 2 3 4 5 6";
    assert_picture(&front(&model(obj, "").unwrap()), |x, y| {
        if x >= 4 && y < 4 { Color::BLACK } else { Color::WHITE }
    });
}

#[test]
fn opacity_and_texture_options_apply() {
    let glass = model(SQUARE, "newmtl Material #1\nKd 1 0 0\nd 0.5\nTr 1").unwrap();
    assert_picture(&front(&glass), |_, _| Color::rgb(128, 0, 0));
    let shifted = model(SQUARE, PAINTS.replace("-bm 1", "-o 0.25 0 0 -clamp off")).unwrap();
    assert_picture(&front(&shifted), |x, y| Color { r: 100, ..texel(BRICK, (x + 2) % 8, y) });
}

#[test]
fn a_missing_library_is_a_warning() {
    let mut loader = Loader::from_memory([("a.obj", SQUARE.as_bytes())]);
    assert_picture(&front(&loader.obj("a.obj").unwrap()), |_, _| Color::WHITE);
    assert!(
        matches!(Vec::from_iter(loader.warnings())[..], [only] if only.contains("my paints.mtl"))
    );
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, phrase) in [
        ("v 1 0 0", "v nan 0 0", "line 2"),
        ("v 1 0 0", "v 1,0 0 0", r#""1,0""#),
        ("v 1 0 0", "v 1 0", "line 2"),
        ("4/4/1", "5/4/1", r#"vertex "5""#),
        ("4/4/1", "0", r#"vertex "0""#),
        ("4/4/1", "-5", r#"vertex "-5""#),
        ("4/4/1", "4/9", "texture coordinate"),
        (" 3/3/1 4/4/1", "", "three corners"),
        ("\nf ", "\n# ", "no face"),
        (SQUARE, "", "empty"),
    ] {
        assert_says(model(SQUARE.replace(from, to), PAINTS), &["a.obj", phrase]);
    }
    assert_says(model(SQUARE, PAINTS.replace("0.5", "red")), &["my paints.mtl", "line 3"]);
    assert_says(model(SQUARE, PAINTS.replace("Brick", "Stone")), &["Stone 1.png", "my paints.mtl"]);
}
