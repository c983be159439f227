//! Turning the screen on, and keeping it on.

use tapwire_android::Key;

use crate::{Driver, Problem, Trouble, limits};

const STAY_ON: &str = "global/stay_on_while_plugged_in";
const BRIGHTNESS_MODE: &str = "system/screen_brightness_mode";
const BRIGHTNESS: &str = "system/screen_brightness";
/// On mains, USB or wireless power.
const ANY_POWER: &str = "7";
const MANUAL: &str = "0";
/// Of 255 on most phones: dim, but readable for someone who has to take over.
const DIM: u32 = 10;

impl Driver {
    /// Keeps the screen on, and perhaps dim, until [`Driver::put_back`]. If the phone refuses any
    /// of it, none of it stays.
    pub async fn stay_awake(&self, dim: bool) -> Result<(), Problem> {
        let _turn = self.journal.turn.lock().await;
        let result = self.keep_on(dim).await;
        if result.is_err() {
            // The first failure is the one to report, and the journal keeps what is left.
            let _ = self
                .undo(|subject| [STAY_ON, BRIGHTNESS_MODE, BRIGHTNESS].contains(&subject))
                .await;
        }
        result
    }

    async fn keep_on(&self, dim: bool) -> Result<(), Problem> {
        self.change(STAY_ON, |_| ANY_POWER.into()).await?;
        if dim {
            // The mode goes first, or the light sensor would overwrite the level.
            self.change(BRIGHTNESS_MODE, |_| MANUAL.into()).await?;
            let level = |now: Option<&str>| now.and_then(|now| now.parse().ok()).unwrap_or(DIM);
            self.change(BRIGHTNESS, |now| level(now).min(DIM).to_string()).await?;
        }
        Ok(())
    }

    async fn change(&self, path: &str, to: impl Fn(Option<&str>) -> String) -> Result<(), Problem> {
        let android = &self.phone.android;
        let now = self.command(android.setting(path)).await?;
        let value = to(now.as_deref());
        if now.as_ref() == Some(&value) {
            return Ok(());
        }
        self.write_down(path, now).await?;
        self.command(android.set_setting(path, Some(&value))).await
    }

    /// Turns the screen on and dismisses a lock screen that has no PIN; one that stays is an
    /// error. A phone that is ready gets no input.
    pub async fn wake(&self) -> Result<(), Problem> {
        let android = &self.phone.android;
        let obstacle = async || {
            let trouble = Trouble::of(&self.command(android.window()).await?);
            Ok::<_, Problem>(trouble.filter(|t| matches!(t, Trouble::Dark | Trouble::Locked)))
        };
        let Some(mut trouble) = obstacle().await? else { return Ok(()) };
        let _input = self.phone.begin_input();
        if trouble == Trouble::Dark {
            self.command(android.key(Key::Wake)).await?;
        }
        let (deadline, mut dismissed) = (self.runtime().now() + limits::WAKING, false);
        while self.runtime().now() < deadline {
            // Android ignores this until the screen is on.
            if trouble == Trouble::Locked && !std::mem::replace(&mut dismissed, true) {
                self.command(android.dismiss_keyguard()).await?;
            }
            self.runtime().sleep(limits::POLL).await;
            let Some(now) = obstacle().await? else { return Ok(()) };
            trouble = now;
        }
        Err(trouble.into())
    }
}
