//! SDL's scancodes as Trompe's keys.

use sdl2::keyboard::Scancode;
use trompe_core::input::Key;

#[rustfmt::skip]
pub(crate) fn translate(scancode: Scancode) -> Option<Key> {
    use Scancode::*;
    Some(match scancode {
        A => Key::A, B => Key::B, C => Key::C, D => Key::D, E => Key::E, F => Key::F, G => Key::G,
        H => Key::H, I => Key::I, J => Key::J, K => Key::K, L => Key::L, M => Key::M, N => Key::N,
        O => Key::O, P => Key::P, Q => Key::Q, R => Key::R, S => Key::S, T => Key::T, U => Key::U,
        V => Key::V, W => Key::W, X => Key::X, Y => Key::Y, Z => Key::Z, F1 => Key::F1,
        F2 => Key::F2, F3 => Key::F3, F4 => Key::F4, F5 => Key::F5, F6 => Key::F6, F7 => Key::F7,
        F8 => Key::F8, F9 => Key::F9, F10 => Key::F10, F11 => Key::F11, F12 => Key::F12,
        Left => Key::Left, Right => Key::Right, Up => Key::Up, Down => Key::Down, Home => Key::Home,
        End => Key::End, PageUp => Key::PageUp, PageDown => Key::PageDown, Insert => Key::Insert,
        Delete => Key::Delete, Escape => Key::Escape, Space => Key::Space, Tab => Key::Tab,
        Backspace => Key::Backspace, LeftBracket => Key::LeftBracket,
        RightBracket => Key::RightBracket, Backslash => Key::Backslash, Semicolon => Key::Semicolon,
        Apostrophe => Key::Apostrophe, Comma => Key::Comma, LShift => Key::LeftShift,
        RShift => Key::RightShift, LCtrl => Key::LeftCtrl, RCtrl => Key::RightCtrl,
        LAlt => Key::LeftAlt, RAlt => Key::RightAlt, Grave => Key::Backquote,
        Num0 | Kp0 => Key::Digit0, Num1 | Kp1 => Key::Digit1, Num2 | Kp2 => Key::Digit2,
        Num3 | Kp3 => Key::Digit3, Num4 | Kp4 => Key::Digit4, Num5 | Kp5 => Key::Digit5,
        Num6 | Kp6 => Key::Digit6, Num7 | Kp7 => Key::Digit7, Num8 | Kp8 => Key::Digit8,
        Num9 | Kp9 => Key::Digit9, Return | KpEnter => Key::Enter, Minus | KpMinus => Key::Minus,
        Equals | KpPlus => Key::Equal, Period | KpPeriod => Key::Period,
        Slash | KpDivide => Key::Slash,
        _ => return None,
    })
}
