//! `blocks`: walk, fly and build in a world of cubes.

mod hand;
mod kit;
mod player;
mod sky;
mod worlds;

pub use worlds::{flat, hills, tour};

use trompe::prelude::*;
use trompe::{Fog, Frame};

use crate::{Demo, Options, Outcome};
use hand::Hand;
use kit::Kit;
use player::Player;
use sky::Sky;

/// In degrees.
const FOV: f32 = 62.0;

/// How far the hills show, in blocks.
const VIEW: f32 = 100.0;

const DEPTHS: Color = Color::hex(0x1c5a94);

pub(crate) struct Builder {
    scene: Scene,
    camera: Camera,
    fov: f32,
    /// The depth at which the world ends in the haze, unless all of it shows.
    view: Option<f32>,
    player: Player,
    hand: Hand,
    sky: Option<Sky>,
    pilot: Pilot,
}

/// Who moves the camera. The first key or click hands it to the player.
#[derive(Clone, Copy, PartialEq)]
enum Pilot {
    Nobody,
    Tour,
    Player,
}

impl Builder {
    pub fn new(options: &Options) -> Outcome<Self> {
        let kit = Kit::new()?;
        let mut slots = kit::colored()[6..].to_vec();
        slots.extend(kit.specials());
        slots.extend_from_slice(&kit::colored()[..6]);
        let (world, (eye, forward), pilot) = if let Some(file) = &options.file {
            let world = trompe::import::vox(file)?;
            let size = world.size().as_vec3();
            let back = vec3(0.55, 0.45, 0.8).normalize() * (size.length() + 2.0);
            (world, (size / 2.0 + back, -back), Pilot::Nobody)
        } else if options.hills {
            slots = [&kit.materials()[..], &kit.specials()].concat();
            (hills()?, tour(0.0), Pilot::Tour)
        } else {
            (flat()?, (vec3(26.5, 3.62, 6.5), vec3(-0.7, -0.25, 1.0)), Pilot::Player)
        };
        let pilot = if options.eye.or(options.look).is_some() { Pilot::Nobody } else { pilot };
        let camera = options.perspective(eye, options.eye.unwrap_or(eye) + forward, FOV)?;

        let mut scene = Scene::from(world);
        scene.set_background(Color::TRANSPARENT);
        scene.set_ambient(Color::rgb(162, 168, 190));
        scene.add(Light::sun(sky::SUNLIGHT)?.with_color(Color::hex(0xffe6b0)).with_strength(0.6)?);
        let mut effects = scene.effects();
        effects.contact_shading = true;
        scene.set_effects(effects);
        options.dress(&mut scene)?;
        Ok(Self {
            scene,
            camera,
            fov: options.fov.unwrap_or(FOV).to_radians(),
            view: (options.hills && !options.bare).then_some(VIEW),
            player: Player::new(camera.eye(), camera.forward(), pilot != Pilot::Player)?,
            hand: Hand::new(slots, kit.lantern),
            sky: if options.bare { None } else { Some(Sky::new()?) },
            pilot,
        })
    }

    fn is_under_water(&self) -> bool {
        self.sky.is_some() && player::is_wet(&self.scene, self.camera.eye())
    }
}

impl Demo for Builder {
    fn size(&self) -> [u32; 2] {
        [1280, 720]
    }

    fn keys(&self) -> &str {
        "WASD move   Space jump or rise   Shift sink   Ctrl hurry   F fly   \
         Click break   Right click place   Wheel or Q/E choose"
    }

    fn captures_pointer(&self) -> bool {
        true
    }

    fn update(&mut self, input: &Input, dt: f32) -> Outcome {
        self.scene.set_time(self.scene.time() + f64::from(dt))?;
        let is_touched = [input.wasd(), input.arrows(), input.pointer_motion()] != [Vec2::ZERO; 3]
            || [Key::Space, Key::LeftShift, Key::F].iter().any(|&key| input.pressed(key))
            || [Button::Left, Button::Right].iter().any(|&button| input.button_pressed(button));
        match self.pilot {
            _ if is_touched || self.pilot == Pilot::Player => {
                self.pilot = Pilot::Player;
                self.player.update(&self.scene, input, dt)?;
                self.hand.update(&mut self.scene, &self.player, input, dt)?;
            }
            Pilot::Tour => {
                let (eye, forward) = tour(self.scene.time() as f32);
                self.player = Player::new(eye, forward, true)?;
            }
            _ => {}
        }
        if self.pilot != Pilot::Nobody {
            let (eye, look) = (self.player.eye(), &self.player.look);
            self.camera = Camera::first_person(eye, look.yaw(), look.pitch(), self.fov)?;
        }

        let (fog, far) = match self.view {
            _ if self.is_under_water() => (Some(Fog::new(DEPTHS, -8.0, 24.0)?), 24.0),
            Some(view) => (Some(Fog::new(sky::HAZE, view * 0.55, view)?), view),
            None => (None, 100_000.0),
        };
        self.scene.set_fog(fog);
        self.camera = self.camera.with_range(0.05, far)?;
        Ok(())
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        if self.is_under_water() {
            frame.clear(DEPTHS);
        } else if let Some(sky) = &self.sky {
            sky.draw(frame, &self.camera);
        }
        frame.scene(&self.scene, &self.camera);
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        self.hand.draw(frame, &self.camera);
    }
}
