//! Every backend gives the same input from a real window.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use trompe::Error;
use trompe::canvas::DrawList;
use trompe::prelude::*;

const BACKENDS: [(Backend, bool); 2] =
    [(Backend::Minifb, cfg!(feature = "minifb")), (Backend::Sdl, cfg!(feature = "sdl"))];

fn open(title: &str, [width, height]: [u32; 2], backend: Backend) -> Result<Window, Error> {
    Window::open_with(title, width, height, WindowOptions::new().with_backend(backend))
}

#[test]
fn backends_are_named_for_their_features() {
    for (backend, built_in) in BACKENDS {
        assert_eq!(backend.to_string().to_uppercase().parse(), Ok(backend));
        if !built_in {
            let error = open("", [9, 9], backend).unwrap_err();
            assert!(format!("{error:?}").ends_with(&format!("the cargo feature `{backend}`")));
        }
    }
    assert!("vulkan".parse::<Backend>().is_err());
}

#[test]
fn an_unusable_size_is_refused_before_any_window_opens() {
    for size in [[0, 9], [9, 0], [u32::MAX, 9]] {
        let error = open("", size, Backend::default()).unwrap_err();
        assert!(error.to_string().contains("from 1 to 16384"), "{error}");
    }
}

/// Runs xdotool with the words of `script`, and gives what it printed if it succeeded.
fn try_xdotool(script: &str) -> Option<String> {
    let output = Command::new("xdotool").args(script.split(' ')).output().expect("xdotool");
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The id of the window manager's frame, or of the desktop.
fn frame_under_pointer() -> String {
    try_xdotool("getmouselocation").unwrap().split_once("window:").unwrap().1.to_owned()
}

#[track_caller]
fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Some(found) => return found,
            None => assert!(start.elapsed() < Duration::from_secs(20), "waited for {what}"),
        }
    }
}

/// Openbox, which exits by itself on a display that already has a window manager.
struct WindowManager(Child);

impl Drop for WindowManager {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// A window and the hands that work it.
struct Desk {
    window: Window,
    id: String,
}

impl Desk {
    fn open(backend: Backend) -> Self {
        let title = format!("trompe-test-{backend}");
        let window = open(&title, [320, 240], backend).unwrap();
        let id =
            wait_for("the window", || try_xdotool(&format!("search --onlyvisible --name {title}")));
        let mut desk = Self { window, id };
        desk.act("windowactivate --sync ID mousemove --window ID 160 120");
        desk.until(|input| input.pointer() == Some(vec2(160.0, 120.0)));
        desk
    }

    /// Runs an xdotool script in which `ID` is the window. No frame passes meanwhile.
    fn act(&self, script: &str) {
        try_xdotool(&script.replace("ID", &self.id)).expect(script);
    }

    /// Paints frames until one's input is `awaited`.
    #[track_caller]
    fn until(&mut self, mut awaited: impl FnMut(&Input) -> bool) -> Input {
        wait_for("input", || {
            let input = self.window.poll().expect("the window closed");
            self.paint();
            awaited(&input).then_some(input)
        })
    }

    /// The sum of `quantity` over the frames in which `script` takes effect.
    fn total(&mut self, script: &str, quantity: fn(&Input) -> Vec2) -> Vec2 {
        self.act(&format!("{script} key F9"));
        let mut sum = Vec2::ZERO;
        self.until(|input| {
            sum += quantity(input);
            input.pressed(Key::F9)
        });
        sum
    }

    fn paint(&mut self) {
        let mut list = DrawList::new();
        list.reset(Some([200, 100, 50]));
        self.window.canvas().unwrap().paint(&list).unwrap();
    }

    fn keys(&mut self) {
        for (name, key) in [("Escape", Key::Escape), ("7", Key::Digit7), ("KP_Enter", Key::Enter)] {
            self.act(&format!("key {name}"));
            self.until(|input| input.pressed(key));
        }
        self.act("keydown Left keydown s");
        self.until(|input| input.arrows() == Vec2::NEG_X && input.wasd() == Vec2::Y);
        self.act("keyup s");
        self.until(|input| input.held(Key::Left) && !input.held(Key::S));
        self.act("windowminimize ID");
        self.until(|input| !input.held(Key::Left));
        self.act("keyup Left windowactivate --sync ID");
    }

    /// X11 numbers keys by their places, whatever the layout makes of them.
    fn keys_by_place(&mut self) {
        for layout in ["fr", "ru", "us"] {
            assert!(Command::new("setxkbmap").arg(layout).status().expect("setxkbmap").success());
            for (code, key) in [
                (25, Key::W),
                (38, Key::A),
                (11, Key::Digit2),
                (47, Key::Semicolon),
                (87, Key::Digit1),
                (108, Key::RightAlt),
                (113, Key::Left),
            ] {
                self.act(&format!("key {code}"));
                self.until(|input| input.pressed(key));
            }
        }
    }

    fn pointer(&mut self) {
        self.act("mousemove --window ID 100 50");
        self.until(|input| input.pointer() == Some(vec2(100.0, 50.0)));
        assert_eq!(self.total("mousemove_relative 30 20", Input::pointer_motion), vec2(30.0, 20.0));
        for (number, button) in [(1, Button::Left), (2, Button::Middle), (3, Button::Right)] {
            self.act(&format!("mousedown {number}"));
            self.until(|input| input.button_pressed(button));
            self.act(&format!("mouseup {number}"));
            self.until(|input| !input.button_held(button));
        }
        assert_eq!(self.total("click 4 click 4 click 7", Input::wheel), vec2(1.0, 2.0));
        self.act("mousemove --window ID 340 50");
        self.until(|input| input.pointer().is_none());
    }

    fn capture(&mut self) {
        self.total("mousemove --window ID 160 120", Input::pointer_motion);
        let own_frame = frame_under_pointer();
        self.window.set_pointer_captured(true);
        self.total("sleep 0.2", Input::pointer_motion);
        assert_eq!(self.total("mousemove_relative 40 10", Input::pointer_motion), vec2(40.0, 10.0));
        // Further than the window is wide.
        let mut turned = 0.0;
        while turned < 1440.0 {
            let step = self.total("mousemove_relative 60 0", Input::pointer_motion).x;
            assert!(step > 0.0, "stuck after {turned} pixels");
            turned += step;
        }
        assert_eq!(self.until(|_| true).pointer(), None);
        self.act("mousemove_relative 2000 0");
        assert_eq!(frame_under_pointer(), own_frame, "the pointer has left");
        self.window.set_pointer_captured(false);
        self.act("mousemove --window ID 20 30");
        self.until(|input| input.pointer() == Some(vec2(20.0, 30.0)));
    }

    fn resizes(&mut self) {
        for size @ [width, height] in [[1, 1], [500, 3], [333, 222]] {
            self.act(&format!("windowsize ID {width} {height}"));
            self.until(|input| input.resized() && input.size() == size);
            // A driver may follow a frame behind.
            self.until(|input| !input.resized());
            let orange = Image::from_fn(width, height, |_, _| Color::rgb(200, 100, 50)).unwrap();
            assert_eq!(self.window.screenshot().unwrap(), orange);
        }
        self.window.show().unwrap();
        assert!(self.window.screenshot().is_err());
    }
}

#[test]
#[ignore = "needs an X display to itself, xdotool, setxkbmap and openbox"]
fn every_backend_gives_the_same_input() {
    let manager = Command::new("openbox").stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let _manager = WindowManager(manager.expect("openbox"));
    // Openbox announces itself before it listens, and overlooks a window that opens in between.
    wait_for("the window manager to obey", || {
        try_xdotool("set_num_desktops 7 get_num_desktops").filter(|count| count == "7")
    });
    for (backend, _) in BACKENDS.into_iter().filter(|&(_, built_in)| built_in) {
        println!("on {backend}");
        assert!(open("a\0b", [9, 9], backend).is_err());
        let mut desk = Desk::open(backend);
        desk.pointer();
        desk.capture();
        desk.resizes();
        desk.keys_by_place();
        desk.keys();
        desk.act("key alt+F4");
        wait_for("the window to close", || desk.window.poll().is_none().then_some(()));
    }
}
