//! `tapwire demo-phone`.

use std::{cell::RefCell, net::Ipv4Addr, rc::Rc};

use axum::serve::Listener;
use tapwire_adb::{Runtime, TokioRuntime};
use tapwire_demo::{Config, Phone};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    sync::mpsc::unbounded_channel,
};

use crate::{failure::Result, output, tcp};

/// Offer a fresh demo phone on loopback, for `adb connect`
#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
}

pub async fn execute(args: Args) -> Result<()> {
    let (mut listener, address) = tcp::listen((Ipv4Addr::LOCALHOST, args.port).into()).await?;
    let phone = Rc::new(RefCell::new(Phone::new(Config::default())));
    let runtime = TokioRuntime::shared();
    output::result(&address.to_string())?;
    output::progress(&format!("The demo phone is ready: adb connect {address}"));
    loop {
        // This `accept` outlasts a failure, such as running out of descriptors.
        let (socket, _) = Listener::accept(&mut listener).await;
        tokio::task::spawn_local(link(socket, phone.clone(), runtime.clone()));
    }
}

/// Carries one host's bytes to the phone and back, until either side ends.
async fn link(mut socket: TcpStream, phone: Rc<RefCell<Phone>>, runtime: Rc<dyn Runtime>) {
    let _ = socket.set_nodelay(true);
    let (mut reader, mut writer) = socket.split();
    let (to_phone, from_host) = unbounded_channel();
    let (to_host, mut from_phone) = unbounded_channel::<Vec<u8>>();
    let inward = async {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = reader.read(&mut buffer).await
            && to_phone.send(buffer[..length].to_vec()).is_ok()
        {}
    };
    let outward = async {
        while let Some(bytes) = from_phone.recv().await
            && writer.write_all(&bytes).await.is_ok()
        {}
    };
    tokio::select! {
        () = tapwire_demo::serve(phone, runtime, from_host, to_host) => {}
        () = inward => {}
        () = outward => {}
    }
}
