//! A steady step allocates nothing.

use trompe_core::Scene;
use trompe_core::glam::{Vec3, vec3};
use trompe_core::ray::{Bvh, Ray};
use trompe_core::slide::Ball;

use crate::counting::allocations;
use crate::movers::person;
use crate::{Dice, Outcome, shapes, tiles};

#[test]
fn steps_and_rays_allocate_nothing() -> Outcome {
    let mut dice = Dice(2);
    let scene = Scene::from(tiles::jumble(&mut dice, 12, 12)?);
    let tree = Bvh::new(shapes::litter(&mut dice, 300, 3.0))?;
    let (mut mover, mut ball) = (person(vec3(6.0, 0.0, 6.0)), Ball::new(Vec3::Y * 3.0, 0.3)?);
    let before = allocations();
    for _ in 0..300 {
        mover.step(&scene, dice.vector() * 9.0, 0.02)?;
        ball.step(&tree, dice.vector(), 0.002)?;
        let ray = Ray::new(mover.position() + Vec3::Y, dice.vector())?;
        std::hint::black_box((scene.cast(&ray), tree.cast(&ray)));
    }
    assert!(before > 0 && allocations() == before);
    Ok(())
}
