//! Which UI tree belongs to the screen: one dumped while it stood still, or one remembered from
//! the same pixels.

use std::{collections::VecDeque, rc::Rc, time::Duration};

use tapwire_android::Component;
use tapwire_screen::Tree;

use crate::{
    Origin, Problem, limits,
    timeline::{Scene, Timeline},
};

const SCREENS_KEPT: usize = 64;
const DISCARDS: usize = 3;
/// The share of the screen that a ticking clock or counter changes.
const TICK: f32 = 0.02;

pub type TreeResult = Result<Rc<Tree>, Problem>;

/// A dump that no input overlapped.
pub struct Dump {
    pub started: Duration,
    pub ended: Duration,
    pub result: TreeResult,
}

pub fn keeps_changing() -> Problem {
    Problem::new(
        Origin::Phone,
        "screen_keeps_changing",
        "The screen keeps changing, so its UI tree could not be read.",
        "Wait for the screen to rest, or pause what is playing on it.",
    )
}

#[derive(PartialEq)]
struct ScreenKey {
    pixels: u64,
    app: Option<Component>,
}

struct Bound {
    scene: u64,
    result: TreeResult,
    app: Option<Component>,
    /// Frames of the scene asked for after this prove that the tree is theirs.
    proven_after: Duration,
}

#[derive(Default)]
pub struct Trees {
    /// The dump that should be running. A new number replaces the one under way.
    wanted: Option<u64>,
    dumps_begun: u64,
    started: Duration,
    usual_time: Option<Duration>,
    finished: Option<Dump>,
    /// Dumps thrown away in a row because the screen changed under them.
    discarded: usize,
    bound: Option<Bound>,
    seen: VecDeque<(ScreenKey, Rc<Tree>)>,
}

impl Trees {
    pub fn wanted(&self) -> Option<u64> {
        self.wanted
    }

    /// Makes sure that a dump is running or at hand.
    pub fn want(&mut self) {
        if self.wanted.is_none() && self.finished.is_none() {
            self.dumps_begun += 1;
            self.wanted = Some(self.dumps_begun);
        }
    }

    /// Drops all that describes the screen before an input or a gap in watching.
    pub fn reset(&mut self) {
        (self.wanted, self.finished, self.bound, self.discarded) = (None, None, None, 0);
    }

    pub fn start(&mut self, now: Duration) {
        self.started = now;
    }

    /// Whether the dump is waiting in vain for a quiet screen, which it would do for ten seconds.
    pub fn is_hopeless(&self, timeline: &Timeline, now: Duration) -> bool {
        let overdue = self.started + self.usual_time.unwrap_or(limits::FIRST_DUMP) * 2;
        self.wanted.is_some()
            && now > overdue
            && !timeline.changes_during(now.saturating_sub(limits::REST)..Duration::MAX).is_empty()
    }

    pub fn finish(&mut self, dump: Dump) {
        // The quickest, because a dump that had to wait says nothing of the phone.
        if dump.result.is_ok() {
            let time = dump.ended - dump.started;
            self.usual_time = Some(self.usual_time.map_or(time, |usual| usual.min(time)));
        }
        self.wanted = None;
        self.finished = Some(dump);
    }

    pub fn has_finished(&self) -> bool {
        self.finished.is_some()
    }

    /// The scene's tree, or `None` while it has to be waited for. A screen that never rests, or
    /// ticks, gets a tree that was just dumped, once: there is no better one to be had.
    pub fn tree_of(
        &mut self,
        timeline: &Timeline,
        app: &Option<Component>,
        still: bool,
    ) -> Option<TreeResult> {
        let scene = timeline.scene()?;
        if let Some(bound) = self.bound.as_ref().filter(|bound| bound.scene == scene.id) {
            return Some(bound.result.clone());
        }
        if still && let Some(tree) = self.recall(scene, app) {
            self.reset();
            return Some(self.bind(scene, app, Ok(tree), Duration::MAX));
        }
        self.want();
        let dump = self.finished.as_ref()?;
        let walk = limits::TREE_WALK.min((dump.ended - dump.started) / 3);
        let walk_began = dump.ended - walk;
        if scene.until < walk_began {
            return None;
        }
        let dump = self.finished.take()?;
        let discarded = std::mem::take(&mut self.discarded);
        if still && scene.since <= walk_began {
            return Some(self.bind(scene, app, dump.result, dump.ended));
        }
        let recent = scene.until <= dump.ended + limits::TREE_WALK;
        let ticks = || timeline.changes_during(walk_began..Duration::MAX).share() < TICK;
        if (!still && dump.result.is_err()) || (recent && (!still || (discarded > 0 && ticks()))) {
            return Some(dump.result);
        }
        if discarded >= DISCARDS {
            return Some(Err(keeps_changing()));
        }
        self.discarded = discarded + 1;
        self.want();
        None
    }

    /// Remembers the tree by the scene's newest pixels. A blinking caret gives it two entries.
    pub fn remember(&mut self, scene: &Scene) {
        let Some(Bound { scene: id, result: Ok(tree), app, proven_after }) = &self.bound else {
            return;
        };
        if *id == scene.id && scene.until >= *proven_after {
            let key = ScreenKey { pixels: scene.look.fingerprint(), app: app.clone() };
            self.seen.retain(|(old, _)| *old != key);
            self.seen.push_front((key, tree.clone()));
            self.seen.truncate(SCREENS_KEPT);
        }
    }

    /// Forgets the screens that could be typed on: a field's text can change out of sight.
    pub fn forget_typing(&mut self) {
        self.seen.retain(|(_, tree)| tree.nodes().iter().all(|node| node.focused != Some(true)));
    }

    fn recall(&self, scene: &Scene, app: &Option<Component>) -> Option<Rc<Tree>> {
        let key = ScreenKey { pixels: scene.look.fingerprint(), app: app.clone() };
        self.seen.iter().find(|(old, _)| *old == key).map(|(_, tree)| tree.clone())
    }

    fn bind(
        &mut self,
        scene: &Scene,
        app: &Option<Component>,
        result: TreeResult,
        proven_after: Duration,
    ) -> TreeResult {
        self.bound =
            Some(Bound { scene: scene.id, result: result.clone(), app: app.clone(), proven_after });
        result
    }
}
