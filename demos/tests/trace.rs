//! `trompe trace`, as a script would run it.

use std::process::{Command, Output};

/// A floor at y = 0 and a wall at x = 2, both facing away from the origin.
const CORNER: &str =
    "v -9 0 -9\nv 2 0 -9\nv 2 0 9\nv -9 0 9\nv 2 9 -9\nv 2 9 9\nf 1 2 3 4\nf 2 5 6 3\n";

fn trace(arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("corner.obj"), CORNER).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_trompe"));
    command.current_dir(&folder).arg("trace").args(arguments.split(' ')).output().unwrap()
}

#[test]
fn it_prints_the_centre_after_each_step() {
    let output = trace("corner.obj --ball -1,1.5,0,0.5 --push 4,-2,-1 --rate 4 --steps 4");
    let expected = "0.000000 1.000000 -0.250000\n1.000000 0.500000 -0.500000\n\
                    1.500000 0.500000 -0.750000\n1.500000 0.500000 -1.000000\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn it_has_no_gravity_and_does_not_tunnel() {
    let output = trace("corner.obj --ball 9,3,0,0.25 --push -900000,0,0 --rate 1 --steps 2");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "2.250000 3.000000 0.000000\n".repeat(2));
}

#[test]
fn a_mistake_is_named() {
    let good = "--ball 0,1,0,0.5 --push 1,0,0 --rate 60 --steps 1";
    let mistakes = [
        (format!("corner.obj {good} --ball 0,1,0,0"), "radius"),
        (format!("corner.obj {good} --push nan,0,0"), "--push"),
        (format!("corner.obj {good} --rate 0"), "--rate"),
        (format!("corner.obj {good} --rate 1e-30"), "--rate"),
        (format!("corner.obj {good} --screenshot a.png"), "pictures"),
        (format!("absent.obj {good}"), "absent.obj"),
        ("corner.obj --ball 0,1,0,0.5 --push 1,0,0 --rate 60".into(), "--steps"),
        (good.into(), "OBJ"),
    ];
    for (arguments, cause) in mistakes {
        let output = trace(&arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
            "{message}"
        );
        assert!(output.stdout.is_empty());
    }
}
