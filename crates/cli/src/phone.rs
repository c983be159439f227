//! Which phone a command works on.

use std::{cell::RefCell, rc::Rc, time::Duration};

use tapwire_adb::{ErrorKind, Runtime, TokioRuntime, server::Server};
use tapwire_demo::{Config, Phone};
use tapwire_driver::{Driver, Store};

use crate::{
    adb_server::AdbServer,
    environment::variable,
    failure::{Exit, Failure, Result},
    output,
    store::FileStore,
};

const DEMO_STATE: &str = "demo-phone-v1";
/// Short enough for a file's name, even with every character escaped.
const LONGEST_NAME: usize = 72;
/// A port can accept connections and have no adb server behind it, as a dead tunnel does.
const SERVER_LIMIT: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[command(next_help_heading = "Phone")]
pub struct Choice {
    /// The adb server's phone to use [default: ANDROID_SERIAL, else the only one]
    #[arg(long, short, global = true)]
    serial: Option<String>,
    /// Use the demo phone, whose state lasts between calls
    #[arg(long, global = true)]
    pub demo: bool,
}

impl Choice {
    /// Connects to the phone and does `work` on it.
    pub async fn with<T>(&self, work: impl AsyncFnOnce(&Driver) -> Result<T>) -> Result<T> {
        // clap sees no conflict between options on either side of the command.
        if self.demo && self.serial.is_some() {
            let message = "--demo and --serial name different phones.";
            return Err(Failure::new(Exit::Usage, "usage", message, "Give one of them."));
        }
        let (runtime, store) = (TokioRuntime::shared(), Rc::new(FileStore::in_home()?));
        if !self.demo {
            return work(&self.through_server(runtime, store).await?).await;
        }
        let phone = Rc::new(RefCell::new(saved_demo_phone(&store)));
        let connection = tapwire_demo::connect(phone.clone(), runtime.clone()).await?;
        let driver = Driver::connect(Rc::new(connection), runtime, store.clone()).await?;
        let result = work(&driver).await;
        store.put(DEMO_STATE, &phone.borrow().save())?;
        result
    }

    /// A name for the phone that was reached, to keep its state by. Emulators share their own
    /// serial, and differ by the adb server's.
    pub fn name_of(&self, driver: &Driver) -> String {
        let chosen = if self.demo { Some("demo".into()) } else { self.serial() };
        let name = format!("{}-{}", chosen.unwrap_or_default(), driver.info().serial);
        name.chars().filter(char::is_ascii_graphic).take(LONGEST_NAME).collect()
    }

    fn serial(&self) -> Option<String> {
        let given = self.serial.as_deref().map(str::trim).map(str::to_owned);
        given.or_else(|| variable("ANDROID_SERIAL"))
    }

    async fn through_server(
        &self,
        runtime: Rc<dyn Runtime>,
        store: Rc<FileStore>,
    ) -> Result<Driver> {
        let server = Server::new(Rc::new(AdbServer::named_by(variable)?));
        let serial = self.serial();
        let found = runtime.timeout(SERVER_LIMIT, server.phone(serial.as_deref())).await;
        let phone = found.map_err(|_| {
            tapwire_adb::Error::new(ErrorKind::Server, "The adb server does not answer.")
        })??;
        Ok(Driver::connect(Rc::new(phone), runtime, store).await?)
    }
}

fn saved_demo_phone(store: &FileStore) -> Phone {
    let restored = store.get(DEMO_STATE).and_then(|saved| {
        let damaged = "The demo phone's saved state cannot be read, so it starts afresh.";
        Phone::restore(&saved).inspect_err(|_| output::progress(damaged)).ok()
    });
    restored.unwrap_or_else(|| Phone::new(Config::default()))
}
