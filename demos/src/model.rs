//! `model`: shapes that no sort by depth can draw, or a model of your own, from all sides.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::path::Path;

use trompe::prelude::*;
use trompe::{Frame, Mirror};

use crate::{Demo, Options, Outcome, art};

const FOV: f32 = 40.0;

/// In radians a second.
const DRIFT: f32 = 0.25;
const TURN_SPEED: f32 = 1.8;

pub(crate) struct Turntable {
    scene: Scene,
    camera: Camera,
    target: Vec3,
    /// The radius of what is on show.
    size: f32,
    /// Whether the camera goes round by itself, as it does until the user takes it.
    drifting: bool,
    fov: f32,
    wireframe: bool,
}

impl Turntable {
    /// Shows `mesh`, or else the built-in shapes.
    pub fn new(mesh: Option<Mesh>, options: &Options) -> Outcome<Self> {
        let mut scene = Scene::new();
        scene.set_background(Color::hex(0x1d2230));
        scene.add(Light::sun(vec3(0.6, -1.0, -0.45))?);
        let [least, most] = match mesh {
            Some(mesh) => {
                scene.add(Model::new(&mesh, Vec3::ZERO)?);
                mesh.bounds()
            }
            None => add_shapes(&mut scene)?,
        };
        options.dress(&mut scene)?;

        let (size, fov) = (least.distance(most) / 2.0, options.fov.unwrap_or(FOV).to_radians());
        let target = options.look.unwrap_or(least.midpoint(most));
        let eye = target + vec3(0.55, 0.5, 0.8).normalize() * size / (fov / 2.0).sin();
        let camera = options.perspective(eye, target, FOV)?;
        let drifting = options.eye.is_none();
        let mut table = Self { scene, camera, target, size, drifting, fov, wireframe: false };
        table.fit_range().map(|()| table)
    }

    /// Models come in metres and in millimetres.
    fn fit_range(&mut self) -> Outcome {
        let far = self.camera.eye().distance(self.target) + 4.0 * self.size;
        self.camera =
            self.camera.with_range((self.size / 100.0).clamp(1e-4, 0.1), far.clamp(1000.0, 2e6))?;
        Ok(())
    }
}

impl Demo for Turntable {
    fn keys(&self) -> &str {
        "Arrows or drag turn   W/S or wheel zoom   Space wireframe"
    }

    fn update(&mut self, input: &Input, dt: f32) -> Outcome {
        let dragged = if input.button_held(Button::Left) {
            input.pointer_motion() * 0.008
        } else {
            Vec2::ZERO
        };
        let mut turn = dragged - input.arrows() * TURN_SPEED * dt;
        let zoom = input.wasd().y * dt - input.wheel().y * 0.1;
        self.drifting &= turn == Vec2::ZERO;
        turn.x += if self.drifting { DRIFT * dt } else { 0.0 };
        if turn != Vec2::ZERO || zoom != 0.0 {
            let mut look = MouseLook::toward(self.camera.forward())?;
            look.turn(turn.x, -turn.y);
            let distance = self.camera.eye().distance(self.target) * zoom.exp();
            let distance = distance.min(self.size * 50.0).min(2e5).max(self.size * 0.05);
            self.camera = Camera::orbit(self.target, distance, look.yaw(), look.pitch(), self.fov)?;
            self.fit_range()?;
        }
        if input.pressed(Key::Space) {
            self.wireframe = !self.wireframe;
            let models: Vec<_> = self.scene.all::<Model>().map(|(handle, _)| handle).collect();
            for handle in models {
                if let Some(model) = self.scene.get_mut(handle) {
                    model.set_wireframe(self.wireframe.then_some(1.0))?;
                }
            }
        }
        Ok(())
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        frame.scene(&self.scene, &self.camera);
    }
}

/// Reads a `.vox` file, or else an OBJ, whose faces are then two-sided.
pub(crate) fn load(file: &Path) -> Outcome<Mesh> {
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox")) {
        let mesh = trompe::import::vox(file)?.to_mesh();
        return mesh.map_err(|why| format!("{}: {why}", file.display()).into());
    }
    let mut loader = trompe::import::Loader::new();
    let mesh = loader.obj(file)?.two_sided();
    loader.warnings().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(mesh)
}

/// Returns the corners of the box to frame.
fn add_shapes(scene: &mut Scene) -> Outcome<[Vec3; 2]> {
    let colors = [0xe8554e, 0xf2b134, 0x3fa7d6].map(Color::hex);
    let mut place = |mesh: &Mesh, turn: Quat, at: Vec3| -> Outcome {
        scene.add(
            Model::new(mesh, at)?.with_transform(Affine3A::from_rotation_translation(turn, at))?,
        );
        Ok(())
    };
    let floor =
        Mesh::plane(Vec2::ONE, art::flagstones(Color::hex(0xe6e2d8), Color::hex(0xc4c9cf))?)?;
    for (x, z) in (0..49).map(|tile| (tile % 7 - 3, tile / 7 - 3)) {
        place(&floor, Quat::IDENTITY, vec3(x as f32, 0.0, z as f32))?;
    }

    for (color, index) in colors.into_iter().zip(0_u8..) {
        // Three beams, each lying on the next.
        let around = Quat::from_rotation_y(f32::from(index) * TAU / 3.0);
        let beam = Mesh::cuboid(vec3(3.0, 0.26, 0.4), color)?;
        place(
            &beam,
            around * Quat::from_rotation_z(0.2),
            vec3(-1.3, 0.43, 1.3) + around * vec3(0.0, 0.0, 0.55),
        )?;

        // Three slabs through each other.
        let about_diagonal =
            Quat::from_axis_angle(Vec3::ONE.normalize(), f32::from(index) * TAU / 3.0);
        let slab = Mesh::cuboid(vec3(2.1, 1.3, 0.08), color)?;
        place(&slab, Quat::from_rotation_x(0.55) * about_diagonal, vec3(-1.2, 1.25, -1.7))?;
    }

    // A ball and a rod through two crossed panes of glass.
    let centre = vec3(1.7, 0.9, 0.3);
    place(&Mesh::sphere(0.6, 24, 12, Color::hex(0xf4f1ea))?, Quat::IDENTITY, centre)?;
    place(
        &Mesh::cylinder(0.12, 2.8, 12, Color::hex(0x59cd90))?,
        Quat::from_rotation_x(1.0),
        centre,
    )?;
    for (tint, angle) in [
        (Color::rgba(90, 200, 255, 110), PI / 5.0),
        (Color::rgba(255, 110, 190, 110), PI / 5.0 + FRAC_PI_2),
    ] {
        place(
            &Mesh::panel(Vec3::X * 2.2, Vec3::NEG_Y * 1.8, tint)?,
            Quat::from_rotation_y(angle),
            centre,
        )?;
    }
    scene.set_mirror(Mirror::new(0.0, 0.22)?);
    Ok([vec3(-2.5, -0.8, -2.5), vec3(2.5, 1.6, 2.5)])
}
