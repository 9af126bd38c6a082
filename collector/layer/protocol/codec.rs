//! Turns messages into bytes and back. The layer can have no dependency, so serde is not at hand.

pub trait Message: Sized {
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes one value from the start of the bytes. `None` if they are damaged.
    fn read(bytes: &mut &[u8]) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        Self::read(&mut bytes)
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Message for $integer {
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let (first, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*first))
            }
        }
    )*};
}

integers!(u8, i32, u32, u64);

impl Message for () {
    fn write(&self, _: &mut Vec<u8>) {}

    fn read(_: &mut &[u8]) -> Option<Self> {
        Some(())
    }
}

impl Message for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        u8::from(*self).write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::read(bytes)? != 0)
    }
}

impl<T: Message> Message for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u64).write(bytes);
        for item in self {
            item.write(bytes);
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..u64::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl Message for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.as_bytes().to_vec().write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::read(bytes)?).ok()
    }
}

impl<T: Message> Message for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        if let Some(value) = self {
            value.write(bytes);
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}

/// Declares a struct, or an enum whose variants each hold one value, as a [`Message`].
macro_rules! message {
    ($(#[$attribute:meta])* pub struct $name:ident {
        $($(#[$member_attribute:meta])* pub $member:ident: $type:ty,)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$member_attribute])* pub $member: $type,)*
        }

        impl Message for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$member.write(bytes);)*
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($member: Message::read(bytes)?,)* })
            }
        }
    };
    ($(#[$attribute:meta])* pub enum $name:ident {
        $($(#[$variant_attribute:meta])* $variant:ident($type:ty),)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_attribute])* $variant($type),)*
        }

        impl Message for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant(value) => {
                        String::from(stringify!($variant)).write(bytes);
                        value.write(bytes);
                    })*
                }
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                match String::read(bytes)?.as_str() {
                    $(stringify!($variant) => Message::read(bytes).map(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

pub(super) use message;
