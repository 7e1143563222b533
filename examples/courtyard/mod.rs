//! Something for the examples to draw: a paved yard with walls and pillars.

use trompe::prelude::*;

/// The middle of the yard, at floor level.
pub const CENTER: Vec3 = vec3(6.5, 0.0, 4.5);

pub fn scene() -> Result<Scene, trompe::Error> {
    let paving = Stack::ground(0.0, masonry(0xb9ad95, 16)?)?;
    let lawn = Stack::ground(0.0, masonry(0x6f9d55, 32)?)?;
    let (cap, brick) = (masonry(0xd8d0c0, 32)?, masonry(0xa5583f, 8)?);
    let wall = |height| Stack::new([Slab::ground(height, &cap).with_sides(&brick)]);

    let mut world = TileWorld::new(13, 9)?;
    for (column, row) in (0..13).flat_map(|column| (0..9).map(move |row| (column, row))) {
        let stack = match (column, row) {
            (6, _) | (_, 4) => paving.clone(),
            (0 | 12, _) | (_, 0 | 8) => wall(1.0)?,
            (3 | 9, 2 | 6) => wall(2.5)?,
            _ => lawn.clone(),
        };
        world.set(column, row, &stack)?;
    }
    let mut scene = Scene::from(world);
    scene.set_background(Color::hex(0x1d2530));
    scene.add(Light::sun(vec3(1.0, -1.6, 0.6))?);
    Ok(scene)
}

/// Courses of stones, each `course` texels high and twice as long.
fn masonry(rgb: u32, course: u32) -> Result<Image, trompe::CoreError> {
    Image::from_fn(32, 32, |x, y| {
        let along = x + y / course % 2 * course;
        let joint = y.is_multiple_of(course) || along.is_multiple_of(2 * course);
        let stone = (y / course * 3 + along % 32 / (2 * course) * 2) % 5;
        Color::hex(rgb).scaled(if joint { 0.8 } else { 0.94 + 0.03 * stone as f32 })
    })
}
