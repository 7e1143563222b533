//! A folder with a small map in it.

use std::path::PathBuf;
use std::process::Command;

use image::{Rgb, RgbImage};
use tempfile::TempDir;

/// The colours of the tiles with global ids 1, 2 and 3, which are 8 pixels wide.
pub const FLOOR: [u8; 3] = [200, 160, 120];
pub const RED: [u8; 3] = [250, 0, 0];
pub const GREY: [u8; 3] = [100, 100, 100];

pub struct Folder(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Nine by nine cells of floor, and on the layer `name` a red block at (6, 4) and a grey one at
/// (2, 4).
pub fn map(name: &str) -> String {
    let layer = |name: &str, tile: fn(usize) -> &'static str| {
        let data = (0..81).map(tile).collect::<Vec<_>>().join(",");
        format!(
            "<layer name='{name}' width='9' height='9'><data encoding='csv'>{data}</data></layer>"
        )
    };
    let blocks = |cell| match cell {
        42 => "2",
        38 => "3",
        _ => "0",
    };
    format!(
        "<map orientation='orthogonal' width='9' height='9' tilewidth='8' tileheight='8'>
         <tileset firstgid='1' source='set.tsx'/>{}{}</map>",
        layer("first", |_| "1"),
        layer(name, blocks),
    )
}

pub const TILESET: &str =
    "<tileset name='set' tilewidth='8' tileheight='8'><image source='sheet.png'/></tileset>";

impl Folder {
    pub fn new(layer_name: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("level.tmx", &map(layer_name));
        folder.write("set.tsx", TILESET);
        folder.paint([FLOOR, RED, GREY]);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn paint(&self, colors: [[u8; 3]; 3]) {
        let sheet = RgbImage::from_fn(24, 8, |x, _| Rgb(colors[x as usize / 8]));
        sheet.save(self.path("sheet.png")).unwrap();
    }

    /// Runs the command with no display, where the system lets one be taken away.
    pub fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trompe"));
        // With no name for it, Wayland looks for its usual socket in the runtime folder.
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"] {
            command.env_remove(variable);
        }
        let output =
            command.current_dir(&self.0).args(arguments.split_whitespace()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn picture(&self, options: &str) -> RgbImage {
        let run = self.run(&format!("topdown level.tmx --screenshot out.png {options}"));
        assert_eq!(run.status, Some(0), "{}", run.err);
        image::open(self.path("out.png")).unwrap().into_rgb8()
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text:?} lacks {phrases:?}");
}

/// The first and the last column of a row that have a colour.
pub fn span(picture: &RgbImage, row: u32, color: [u8; 3]) -> Option<[u32; 2]> {
    let mut columns = (0..picture.width()).filter(|&x| picture[(x, row)].0 == color);
    columns.clone().next().zip(columns.next_back()).map(<[u32; 2]>::from)
}
