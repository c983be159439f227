//! The client of an adb server, which shares its phones among programs.

mod devices;

use std::rc::Rc;

pub use devices::DeviceEntry;
use futures::future::LocalBoxFuture;

use crate::{
    ByteStream, Error, ErrorKind, Result, Transport, error::check_sendable, reader::Reader,
};

/// A request's length has four hex digits.
const MAX_REQUEST: usize = 0xffff;

/// A way to an adb server.
pub trait Dial {
    /// A new connection, or an error of the kind [`ErrorKind::NoServer`].
    fn dial(&self) -> LocalBoxFuture<'_, Result<Box<dyn ByteStream>>>;
}

/// An adb server.
#[derive(Clone)]
pub struct Server(Rc<dyn Dial>);

impl Server {
    /// The server that `dial` leads to.
    pub fn new(dial: Rc<dyn Dial>) -> Self {
        Self(dial)
    }

    /// Every phone that it knows, ready or not.
    pub async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        let mut socket = self.ask("host:devices-l").await?;
        Ok(devices::parse(&counted_text(&mut socket).await?))
    }

    /// The phone with `serial`, or else the only one, if it is ready.
    pub async fn phone(&self, serial: Option<&str>) -> Result<ServerPhone> {
        let serial = devices::pick(self.devices().await?, serial)?.serial;
        Ok(ServerPhone { server: self.clone(), serial })
    }

    async fn ask(&self, service: &str) -> Result<Reader> {
        let mut socket = Reader::new(self.0.dial().await?);
        request(&mut socket, service).await?;
        Ok(socket)
    }
}

/// One phone of an adb server.
#[derive(Clone)]
pub struct ServerPhone {
    server: Server,
    serial: String,
}

impl ServerPhone {
    /// The name that the server has for it.
    pub fn serial(&self) -> &str {
        &self.serial
    }

    /// The server's number for the phone, which changes each time that it is plugged in.
    async fn transport_id(&self) -> Result<Option<u64>> {
        Ok(devices::pick(self.server.devices().await?, Some(&self.serial))?.transport_id)
    }

    async fn open_service(&self, service: &str) -> Result<Box<dyn ByteStream>> {
        // These two mark their own end, so a phone that is back already cannot hide a loss.
        let framed = service.starts_with("shell,v2") || service == "sync:";
        let transport_id = if framed { None } else { self.transport_id().await? };
        let mut socket = self.server.ask(&format!("host:transport:{}", self.serial)).await?;
        if let Err(error) = request(&mut socket, service).await {
            // An unplug at this moment reads like a refusal.
            self.transport_id().await?;
            return Err(error);
        }
        Ok(Box::new(ServerStream { socket, phone: self.clone(), transport_id, ended: false }))
    }
}

impl Transport for ServerPhone {
    fn open<'a>(&'a self, service: &'a str) -> LocalBoxFuture<'a, Result<Box<dyn ByteStream>>> {
        Box::pin(async { self.open_service(service).await.map_err(gone_is_unplugged) })
    }
}

struct ServerStream {
    socket: Reader,
    phone: ServerPhone,
    transport_id: Option<u64>,
    ended: bool,
}

impl ByteStream for ServerStream {
    fn read(&mut self) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>>> {
        Box::pin(async {
            if !self.ended
                && let Some(chunk) = self.socket.next_chunk().await?
            {
                return Ok(Some(chunk));
            }
            self.ended = true;
            // An unplug looks like any other end. But the server marks a phone offline before it
            // closes its sockets (handle_offline in adb.cpp), so asking now tells them apart.
            let now = self.phone.transport_id().await.map_err(gone_is_unplugged)?;
            if self.transport_id.is_some() && self.transport_id != now {
                return Err(Error::unplugged());
            }
            Ok(None)
        })
    }

    fn write<'a>(&'a mut self, bytes: &'a [u8]) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(self.socket.write(bytes))
    }
}

/// For a phone that was ready before.
fn gone_is_unplugged(error: Error) -> Error {
    match error.kind {
        ErrorKind::NoDevice | ErrorKind::Offline => Error::unplugged(),
        _ => error,
    }
}

async fn request(socket: &mut Reader, service: &str) -> Result<()> {
    check_sendable("command", service, MAX_REQUEST)?;
    socket.write(format!("{:04x}{service}", service.len()).as_bytes()).await?;
    match &socket.array().await.map_err(hung_up)? {
        b"OKAY" => Ok(()),
        b"FAIL" => Err(failure(service, &counted_text(socket).await?)),
        _ => Err(not_a_server()),
    }
}

async fn counted_text(socket: &mut Reader) -> Result<String> {
    let digits = socket.text(4).await.map_err(hung_up)?;
    let length = usize::from_str_radix(&digits, 16).map_err(|_| not_a_server())?;
    socket.text(length).await.map_err(hung_up)
}

/// Sorts the reasons of acquire_one_transport in adb's transport.cpp.
fn failure(service: &str, text: &str) -> Error {
    let reason = text.lines().next().unwrap_or_default().trim().trim_end_matches('.');
    let says = |parts: &[&str]| parts.iter().any(|part| reason.contains(part));
    let kind = match reason {
        "closed" => return Error::refused(service),
        _ if says(&["not found", "no devices"]) => ErrorKind::NoDevice,
        _ if says(&["more than one"]) => ErrorKind::SeveralDevices,
        _ if says(&["unauthorized", "authorizing"]) => ErrorKind::Unauthorized,
        _ if says(&["offline", "connecting"]) => ErrorKind::Offline,
        _ if says(&["permissions"]) => ErrorKind::AccessDenied,
        _ => ErrorKind::Server,
    };
    Error::new(kind, format!("The adb server says: {reason}."))
}

fn hung_up(error: Error) -> Error {
    match error.kind {
        ErrorKind::CutOff => Error::new(ErrorKind::Server, "The adb server hung up."),
        _ => error,
    }
}

fn not_a_server() -> Error {
    Error::new(ErrorKind::NoServer, "What answers at the adb server's address is not adb.")
}
