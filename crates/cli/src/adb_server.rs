//! The way to the adb server: where it is, and TCP to it.

use std::{io, time::Duration};

use futures::future::LocalBoxFuture;
use tapwire_adb::{ByteStream, Error, ErrorKind, server::Dial};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use crate::failure::{Exit, Failure, Result};

const CONNECT_LIMIT: Duration = Duration::from_secs(10);

/// The address of an adb server.
#[derive(Debug, PartialEq)]
pub struct AdbServer {
    host: String,
    port: u16,
}

impl AdbServer {
    /// The server that `adb` itself would use, given these environment variables.
    pub fn named_by(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let bad = |name: &str, hint| {
            let message = format!("{name} does not name a TCP port.");
            Failure::new(Exit::Configuration, "bad_variable", message, hint)
        };
        let (host, port) = if let Some(socket) = variable("ADB_SERVER_SOCKET") {
            let bad = || bad("ADB_SERVER_SOCKET", "Set it to tcp:PORT or tcp:HOST:PORT.");
            let address = socket.strip_prefix("tcp:").ok_or_else(bad)?;
            let (host, port) = address.rsplit_once(':').unwrap_or(("", address));
            (host.to_owned(), port.parse().map_err(|_| bad())?)
        } else {
            let bad = |_| bad("ANDROID_ADB_SERVER_PORT", "Set it to a number such as 5037.");
            let port = variable("ANDROID_ADB_SERVER_PORT").map_or(Ok(5037), |port| port.parse());
            (variable("ANDROID_ADB_SERVER_ADDRESS").unwrap_or_default(), port.map_err(bad)?)
        };
        // The server listens on IPv4, and trying IPv6 first costs seconds on Windows.
        let host = match host.trim_matches(['[', ']']) {
            "" | "localhost" => "127.0.0.1",
            host => host,
        };
        Ok(Self { host: host.into(), port })
    }
}

impl Dial for AdbServer {
    fn dial(&self) -> LocalBoxFuture<'_, tapwire_adb::Result<Box<dyn ByteStream>>> {
        let Self { host, port } = self;
        Box::pin(async move {
            let connected = timeout(CONNECT_LIMIT, TcpStream::connect((&**host, *port))).await;
            let socket = connected.unwrap_or_else(|late| Err(late.into())).map_err(|error| {
                let message = format!("No adb server answers at {host}:{port}: {error}.");
                Error::new(ErrorKind::NoServer, message)
            })?;
            socket.set_nodelay(true).map_err(lost)?;
            Ok(Box::new(Socket(socket)) as _)
        })
    }
}

struct Socket(TcpStream);

impl ByteStream for Socket {
    fn read(&mut self) -> LocalBoxFuture<'_, tapwire_adb::Result<Option<Vec<u8>>>> {
        Box::pin(async {
            let mut bytes = Vec::with_capacity(64 << 10);
            let length = self.0.read_buf(&mut bytes).await.map_err(lost)?;
            Ok((length > 0).then_some(bytes))
        })
    }

    fn write<'a>(&'a mut self, bytes: &'a [u8]) -> LocalBoxFuture<'a, tapwire_adb::Result<()>> {
        Box::pin(async { self.0.write_all(bytes).await.map_err(lost) })
    }
}

fn lost(error: io::Error) -> Error {
    Error::new(ErrorKind::Disconnected, format!("The link to the adb server broke: {error}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(variables: &[(&str, &str)]) -> Option<String> {
        let variable = |name: &str| Some(variables.iter().find(|v| v.0 == name)?.1.to_owned());
        AdbServer::named_by(variable).ok().map(|server| format!("{} {}", server.host, server.port))
    }

    #[test]
    fn the_variables_rank_as_they_do_for_adb() {
        let (host, port) =
            (("ANDROID_ADB_SERVER_ADDRESS", "farm"), ("ANDROID_ADB_SERVER_PORT", "7"));
        let socket = |value| named(&[host, port, ("ADB_SERVER_SOCKET", value)]);
        assert_eq!(named(&[]).unwrap(), "127.0.0.1 5037");
        assert_eq!(named(&[host, port]).unwrap(), "farm 7");
        assert_eq!(socket("tcp:9").unwrap(), "127.0.0.1 9");
        assert_eq!(socket("tcp:[::1]:9").unwrap(), "::1 9");
        assert_eq!(socket("localabstract:adb"), None);
        assert_eq!(named(&[("ANDROID_ADB_SERVER_PORT", "adb")]), None);
    }
}
