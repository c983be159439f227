//! Keeps the proxy from becoming a way into this computer or its network.

use std::{
    error::Error,
    fmt, io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
    str::FromStr,
};

use reqwest::dns::{Name, Resolve, Resolving};
use url::{Host, Url};

/// IANA's IPv4 blocks that are not globally reachable, and multicast.
const NOT_PUBLIC: [([u8; 4], u32); 15] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([168, 63, 129, 16], 32), // Not IANA's: Azure's service address inside a virtual machine.
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// A server that `--allow` names, on one port or on any.
#[derive(Debug, Clone)]
pub struct Allowed {
    host: Host,
    port: Option<u16>,
}

impl FromStr for Allowed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected HOST or HOST:PORT, such as localhost:11434 or [::1]:8000";
        let text = text.trim();
        if let Ok(ip) = text.parse::<Ipv6Addr>() {
            return Ok(Self { host: Host::Ipv6(ip), port: None });
        }
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| FORM)?)),
            None => (text, None),
        };
        Ok(Self { host: Host::parse(host).map_err(|_| FORM)?, port })
    }
}

impl Allowed {
    pub fn names(&self, url: &Url) -> bool {
        url.host().is_some_and(|host| host == self.host)
            && (self.port.is_none() || self.port == url.port_or_known_default())
    }
}

/// Whether the host is written as an address that is not public. No resolver sees those.
pub fn is_private_literal(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => !is_public(ip.into()),
        Some(Host::Ipv6(ip)) => !is_public(ip.into()),
        _ => false,
    }
}

fn is_public(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => !NOT_PUBLIC.iter().any(|&(block, prefix)| {
            (ip.to_bits() ^ u32::from_be_bytes(block)) >> (32 - prefix) == 0
        }),
        IpAddr::V6(ip) => match ip.segments() {
            // NAT64 leads to the IPv4 address in its last bits.
            [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
                is_public(Ipv4Addr::from_bits(ip.to_bits() as u32).into())
            }
            // Teredo and other protocol blocks, 6to4, and documentation.
            [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, 0..0x1000, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

/// A name has no public address.
#[derive(Debug)]
pub struct NotPublic;

impl fmt::Display for NotPublic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("its address is not public")
    }
}

impl Error for NotPublic {}

/// Gives a connection only public addresses. What is checked is what is dialled, so a name
/// cannot change its answer in between.
pub struct PublicOnly(pub fn(&str) -> io::Result<Vec<SocketAddr>>);

impl PublicOnly {
    pub const SYSTEM: Self = Self(|name| (name, 0).to_socket_addrs().map(Vec::from_iter));
}

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let look_up = self.0;
        Box::pin(async move {
            let mut found = tokio::task::spawn_blocking(move || look_up(name.as_str())).await??;
            found.retain(|address| is_public(address.ip()));
            if found.is_empty() {
                return Err(NotPublic.into());
            }
            Ok(Box::new(found.into_iter()) as _)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(host: &str) -> Url {
        format!("http://{host}/v1").parse().unwrap()
    }

    #[test]
    fn an_address_is_judged_however_it_is_written() {
        let private = "127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0 10.1.2.3 100.127.0.1 \
            169.254.1.1 172.31.255.255 192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 [::] [::1] \
            [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:a00:1::] \
            [2001::1] [2001:db8::1] [fd00::1] [fe80::1] [fec0::1] [ff02::1]";
        for host in private.split(' ') {
            assert!(is_private_literal(&url(host)), "{host}");
        }
        let public = "11.0.0.1 100.128.0.1 172.32.0.1 223.255.255.1 [::ffff:11.0.0.1] \
            [64:ff9b::11.0.0.1] [2001:200::1] [2600::1] models.example";
        for host in public.split(' ') {
            assert!(!is_private_literal(&url(host)), "{host}");
        }
    }

    #[test]
    fn allow_names_one_host_and_perhaps_one_port() {
        for (allowed, host, named) in [
            (" GPU.lan ", "gpu.lan:8000", true),
            ("gpu.lan:80", "gpu.lan", true),
            ("::1", "[::1]:9", true),
            ("[::1]", "[::1]:9", true),
            ("[::1]:9", "[::1]:9", true),
            ("gpu.lan:8000", "gpu.lan:8001", false),
            ("gpu.lan", "other.gpu.lan", false),
            ("127.0.0.1", "127.0.0.2", false),
        ] {
            assert_eq!(allowed.parse::<Allowed>().unwrap().names(&url(host)), named, "{allowed}");
        }
        for wrong in ["", "http://gpu.lan", "gpu.lan:99999", "gpu.lan/v1"] {
            assert!(wrong.parse::<Allowed>().is_err(), "{wrong}");
        }
    }

    #[tokio::test]
    async fn a_name_yields_only_its_public_addresses() {
        let resolver = PublicOnly(|name| {
            let public = (name == "mixed.example").then_some(([11, 0, 0, 1], 0).into());
            Ok([([10, 0, 0, 1], 0).into()].into_iter().chain(public).collect())
        });
        let mixed = resolver.resolve("mixed.example".parse().unwrap()).await.unwrap();
        assert_eq!(mixed.map(|address| address.to_string()).collect::<Vec<_>>(), ["11.0.0.1:0"]);
        let inner = resolver.resolve("inner.example".parse().unwrap()).await;
        assert!(inner.is_err_and(|error| error.is::<NotPublic>()));
    }
}
