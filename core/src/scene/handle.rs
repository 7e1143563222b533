//! Things in a scene, and the handles that name them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use crate::{Corridor, Light, Line, Model, Sprite};

/// What can be added to a [`Scene`](crate::Scene): a [`Model`], a [`Sprite`], a [`Line`], a
/// [`Corridor`] or a [`Light`].
pub trait Thing: Stored {}

/// Names a [`Thing`] in the scene that it was added to, and in clones of that scene. Once the thing
/// is removed it names nothing, for ever.
pub struct Handle<T> {
    slot: u32,
    /// Counts the additions to the scene, so a later thing has a higher one.
    serial: u64,
    kind: PhantomData<fn() -> T>,
}

/// Seals [`Thing`].
pub trait Stored: Sized + 'static {
    fn slots(things: &Things) -> &Slots<Self>;
    fn slots_mut(things: &mut Things) -> &mut Slots<Self>;
}

#[derive(Clone, Debug)]
pub struct Slots<T> {
    list: Vec<Option<(u64, T)>>,
    vacant: Vec<u32>,
}

macro_rules! things {
    ($($field:ident: $kind:ty),*) => {
        #[derive(Clone, Debug, Default)]
        pub struct Things {
            added: u64,
            $($field: Slots<$kind>),*
        }

        $(impl Thing for $kind {}

        impl Stored for $kind {
            fn slots(things: &Things) -> &Slots<Self> {
                &things.$field
            }

            fn slots_mut(things: &mut Things) -> &mut Slots<Self> {
                &mut things.$field
            }
        })*
    };
}

things!(models: Model, sprites: Sprite, lines: Line, corridors: Corridor, lights: Light);

impl Things {
    pub(super) fn add<T: Thing>(&mut self, thing: T) -> Handle<T> {
        self.added += 1;
        let (serial, slots) = (self.added, T::slots_mut(self));
        let slot = slots.vacant.pop().unwrap_or_else(|| {
            slots.list.push(None);
            slots.list.len() as u32 - 1
        });
        slots.list[slot as usize] = Some((serial, thing));
        Handle { slot, serial, kind: PhantomData }
    }

    pub(super) fn get<T: Thing>(&self, handle: Handle<T>) -> Option<&T> {
        let (serial, thing) = T::slots(self).list.get(handle.slot as usize)?.as_ref()?;
        (*serial == handle.serial).then_some(thing)
    }

    pub(super) fn get_mut<T: Thing>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let (serial, thing) = T::slots_mut(self).list.get_mut(handle.slot as usize)?.as_mut()?;
        (*serial == handle.serial).then_some(thing)
    }

    pub(super) fn remove<T: Thing>(&mut self, handle: Handle<T>) -> Option<T> {
        let slots = T::slots_mut(self);
        let entry = slots.list.get_mut(handle.slot as usize)?;
        let (_, thing) = entry.take_if(|(serial, _)| *serial == handle.serial)?;
        slots.vacant.push(handle.slot);
        Some(thing)
    }

    pub(super) fn iter<T: Thing>(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        T::slots(self).list.iter().zip(0..).filter_map(|(entry, slot)| {
            let (serial, thing) = entry.as_ref()?;
            Some((Handle { slot, serial: *serial, kind: PhantomData }, thing))
        })
    }
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { list: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> Handle<T> {
    /// Unique among the things of a scene, whatever their kind, and never 0.
    pub(crate) fn serial(self) -> u64 {
        self.serial
    }
}

// Deriving these would ask the same of `T`.
impl<T> Copy for Handle<T> {}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({})", self.serial)
    }
}
