//! What the library records of a graph as it compiles it.

use std::ptr::{null, null_mut};

use super::abi::{self, CustomOption, Handle};
use super::{Library, call, items};
use crate::Stats;
use crate::worker::protocol::Failure;

pub struct Profile<'a> {
    library: &'a Library,
    pub handle: Handle,
}

impl<'a> Profile<'a> {
    pub fn basic(library: &'a Library) -> Result<Self, Failure> {
        Self::new(library, abi::PROFILE_BASIC)
    }

    pub fn traced(library: &'a Library) -> Result<Self, Failure> {
        let (profile, option) =
            (Self::new(library, abi::PROFILE_DETAILED)?, CustomOption::traced());
        let options = [&raw const option, null()];
        // SAFETY: the profile is live, and the list outlives the call.
        unsafe { call!(library, profile_set_config(profile.handle, options.as_ptr())) }?;
        Ok(profile)
    }

    fn new(library: &'a Library, level: u32) -> Result<Self, Failure> {
        let mut handle = null_mut();
        // SAFETY: the backend is live.
        unsafe { call!(library, profile_create(library.backend, level, &mut handle)) }?;
        Ok(Self { library, handle })
    }

    /// They have no time yet.
    pub fn stats(&self) -> Result<Stats, Failure> {
        let events = self.events()?;
        let total = |kind| {
            let counts = events.iter().filter(|(_, event)| event.kind == kind);
            counts.map(|(_, event)| event.value).fold(0, u64::saturating_add)
        };
        // The library counts in an i32, which large models overflow.
        let cycles = Some(total(abi::EVENT_CYCLES)).filter(|cycles| (1..1 << 31).contains(cycles));
        Ok(Stats { cycles, uncosted_kernels: total(abi::EVENT_UNCOSTED_KERNELS), ..Stats::NONE })
    }

    /// `None` for a SoC that has no estimate.
    pub fn trace(&self) -> Result<Option<Vec<u8>>, Failure> {
        let found = self.events()?.into_iter().find(|(_, it)| it.kind == abi::EVENT_TRACE);
        let Some((id, _)) = found else { return Ok(None) };
        let mut event = abi::ExtendedEvent::default();
        // SAFETY: `id` is an event of the live profile, which keeps its data.
        unsafe {
            call!(self.library, profile_get_extended_event_data(id, &mut event))?;
            Ok(Some(items(event.data, event.size).to_vec()))
        }
    }

    /// Each event at any depth, with its id.
    fn events(&self) -> Result<Vec<(u64, abi::Event)>, Failure> {
        let (library, mut found, mut ids, mut count) = (self.library, Vec::new(), null(), 0);
        // SAFETY: the profile is live, and keeps its events and their lists of children.
        unsafe {
            call!(library, profile_get_events(self.handle, &mut ids, &mut count))?;
            let mut pending = items(ids, count).to_vec();
            while let Some(id) = pending.pop() {
                let (mut event, mut children, mut count) = (abi::Event::default(), null(), 0);
                call!(library, profile_get_event_data(id, &mut event))?;
                call!(library, profile_get_sub_events(id, &mut children, &mut count))?;
                pending.extend(items(children, count));
                found.push((id, event));
            }
        }
        Ok(found)
    }
}

impl Drop for Profile<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is freed once. A failure only leaks.
        let _ = unsafe { call!(self.library, profile_free(self.handle)) };
    }
}
