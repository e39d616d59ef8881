//! Two pieces of work that advance in short turns, the second on a helper thread if one is free.
//!
//! A turn takes microseconds, too short to sleep between. Whoever comes first takes the second
//! piece, so a helper that the system has set aside does not hold up the search.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::{hint, thread};

use crate::parallel;

const IDLE: u8 = 0;
const OFFERED: u8 = 1;
const TAKEN: u8 = 2;
const OVER: u8 = 3;

pub struct Tandem<'scope, 'env, 'work, T, O, F> {
    first: &'scope mut T,
    shared: &'env Shared<'work, T, O, F>,
    scope: &'scope thread::Scope<'scope, 'env>,
    has_helper: bool,
}

struct Shared<'work, T, O, F> {
    state: AtomicU8,
    second: Mutex<Second<'work, T, O>>,
    turn: F,
}

/// The second piece, with the order for its next turn.
pub struct Second<'work, T, O> {
    pub work: &'work mut T,
    order: O,
}

impl<'work, T: Send, O: Copy + Default + Send, F: Fn(&mut T, O) + Sync>
    Tandem<'_, '_, 'work, T, O, F>
{
    pub fn with<R>(
        [first, work]: &'work mut [T; 2],
        turn: F,
        lead: impl FnOnce(&mut Tandem<'_, '_, 'work, T, O, F>) -> R,
    ) -> R {
        let shared = Shared {
            state: AtomicU8::new(IDLE),
            second: Mutex::new(Second { work, order: O::default() }),
            turn,
        };
        thread::scope(|scope| {
            lead(&mut Tandem { first, shared: &shared, scope, has_helper: false })
        })
    }

    /// Both pieces, between turns.
    pub fn both(&mut self) -> (&mut T, MutexGuard<'_, Second<'work, T, O>>) {
        (self.first, self.shared.second())
    }

    /// Gives each piece a turn.
    pub fn run(&mut self, order: O, want_helper: bool) {
        let shared = self.shared;
        if want_helper && !self.has_helper {
            self.has_helper = true;
            // If no thread can be had, this one does all the work.
            parallel::start(
                self.scope,
                [|| {
                    while shared.wait_for(|state| state == OFFERED || state == OVER) != OVER {
                        shared.take_turn();
                    }
                }],
            );
        }
        shared.second().order = order;
        shared.state.store(OFFERED, Ordering::Release);
        (shared.turn)(self.first, order);
        shared.take_turn();
        shared.wait_for(|state| state == IDLE || shared.second.is_poisoned());
    }
}

impl<'work, T, O: Copy, F: Fn(&mut T, O)> Shared<'work, T, O, F> {
    fn second(&self) -> MutexGuard<'_, Second<'work, T, O>> {
        self.second.lock().expect("the helper thread panicked")
    }

    fn take_turn(&self) {
        if self.state.compare_exchange(OFFERED, TAKEN, Ordering::Acquire, Ordering::Relaxed).is_ok()
        {
            let mut second = self.second();
            let order = second.order;
            (self.turn)(second.work, order);
            drop(second);
            let _ = self.state.compare_exchange(TAKEN, IDLE, Ordering::Release, Ordering::Relaxed);
        }
    }

    fn wait_for(&self, ready: impl Fn(u8) -> bool) -> u8 {
        let mut spins = 0_u32;
        loop {
            let state = self.state.load(Ordering::Acquire);
            if ready(state) {
                return state;
            }
            spins = spins.saturating_add(1);
            if spins < 500 { hint::spin_loop() } else { thread::yield_now() }
        }
    }
}

impl<T, O, F> Drop for Tandem<'_, '_, '_, T, O, F> {
    fn drop(&mut self) {
        self.shared.state.store(OVER, Ordering::Release);
    }
}
