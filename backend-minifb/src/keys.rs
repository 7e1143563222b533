//! minifb's keys as Trompe's.

use trompe_core::input::Key;

#[rustfmt::skip]
pub(crate) fn translate(key: minifb::Key) -> Option<Key> {
    use minifb::Key::*;
    Some(match key {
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
        Apostrophe => Key::Apostrophe, Comma => Key::Comma, LeftShift => Key::LeftShift,
        RightShift => Key::RightShift, LeftCtrl => Key::LeftCtrl, RightCtrl => Key::RightCtrl,
        LeftAlt => Key::LeftAlt, RightAlt => Key::RightAlt, Backquote => Key::Backquote,
        Key0 | NumPad0 => Key::Digit0, Key1 | NumPad1 => Key::Digit1, Key2 | NumPad2 => Key::Digit2,
        Key3 | NumPad3 => Key::Digit3, Key4 | NumPad4 => Key::Digit4, Key5 | NumPad5 => Key::Digit5,
        Key6 | NumPad6 => Key::Digit6, Key7 | NumPad7 => Key::Digit7, Key8 | NumPad8 => Key::Digit8,
        Key9 | NumPad9 => Key::Digit9, Enter | NumPadEnter => Key::Enter,
        Minus | NumPadMinus => Key::Minus, Equal | NumPadPlus => Key::Equal,
        Period | NumPadDot => Key::Period, Slash | NumPadSlash => Key::Slash,
        _ => return None,
    })
}
