//! Listening, for the commands that serve.

use std::{io::ErrorKind, net::SocketAddr};

use tokio::net::TcpListener;

use crate::failure::{Exit, Failure, Result};

/// A listener and its address, which has the real port when 0 was asked for.
pub async fn listen(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let bound = TcpListener::bind(address).await;
    bound.and_then(|listener| listener.local_addr().map(|own| (listener, own))).map_err(|error| {
        match error.kind() {
            ErrorKind::AddrInUse => Failure::new(
                Exit::Configuration,
                "port_in_use",
                format!("Another program is using port {}.", address.port()),
                "Stop that program, or choose another --port; 0 takes a free one.",
            ),
            _ => Failure::new(
                Exit::Configuration,
                "cannot_listen",
                format!("Tapwire cannot listen on {address}: {error}."),
                "Use an address of this computer, and a port from 1024 up.",
            ),
        }
    })
}
