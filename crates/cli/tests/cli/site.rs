//! `tapwire serve`: the page's files, and who gets them.

use std::fs;

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::harness::*;

fn home_with_page() -> Home {
    let home = Home::new();
    fs::create_dir(home.0.path().join("dist")).unwrap();
    for (name, text) in [
        ("dist/index.html", r#"<meta name="tapwire-proxy" content="">"#),
        ("dist/page.wasm", "\0asm"),
        ("dist/page.js", ""),
        ("dist/page.css", ""),
        ("private.txt", "private"),
    ] {
        fs::write(home.0.path().join(name), text).unwrap();
    }
    home
}

#[tokio::test]
async fn the_page_is_served_with_its_types_and_told_of_the_proxy() {
    let (home, http) = (home_with_page(), http());
    let (_server, url) = start(&mut home.command(&["serve", "--port=0"])).await;
    for (path, content_type) in [
        ("", "text/html"),
        ("index.html", "text/html"),
        ("page.wasm", "application/wasm"),
        ("page.js", "text/javascript"),
        ("page.css", "text/css"),
    ] {
        let response = http.get(format!("{url}{path}")).send().await.unwrap();
        let header = |name| response.headers()[name].to_str().unwrap();
        assert!(header("content-type").starts_with(content_type), "{path}");
        assert!(header("content-security-policy").contains("frame-ancestors 'none'"));
        assert_eq!(header("x-content-type-options"), "nosniff");
        if content_type == "text/html" {
            let tag = r#"<meta name="tapwire-proxy" content="api/openai/chat/completions">"#;
            assert_eq!(response.text().await.unwrap(), tag);
        }
    }
    assert_eq!(http.get(&url).header("host", "other.example").send().await.unwrap().status(), 403);
}

#[tokio::test]
async fn nothing_outside_the_site_is_served() {
    let home = home_with_page();
    let (_server, url) = start(&mut home.command(&["serve", "--port=0"])).await;
    let server = url.trim_start_matches("http://").trim_end_matches('/');
    for path in ["/../private.txt", "/%2e%2e/private.txt", "/..%2fprivate.txt", "/missing"] {
        // An HTTP library would tidy the path first.
        let mut socket = TcpStream::connect(server).await.unwrap();
        let request = format!("GET {path} HTTP/1.1\r\nHost: {server}\r\nConnection: close\r\n\r\n");
        socket.write_all(request.as_bytes()).await.unwrap();
        let mut response = String::new();
        socket.read_to_string(&mut response).await.unwrap();
        assert!(response.starts_with("HTTP/1.1 404"), "{path}: {response}");
    }
}

#[tokio::test]
async fn without_a_page_it_says_how_to_get_one() {
    let home = Home::new();
    home.run(&["serve", "--port=0", "--site=nowhere"]).await.failed(5, "no_page");
    let (mut server, url) = start(&mut home.command(&["serve", "--port=0"])).await;
    let response = http().get(url).send().await.unwrap();
    assert!(response.text().await.unwrap().contains("scripts/build"));
    server.start_kill().unwrap();
    assert!(Ended::of(server).await.stderr.contains("scripts/build"));
}

#[tokio::test]
async fn off_loopback_every_route_needs_the_token() {
    let (home, http) = (home_with_page(), http());
    let (_server, url) = start(&mut home.command(&["serve", "--port=0", "--bind=0.0.0.0"])).await;
    let (page, _) = url.split_once("?token=").unwrap();
    let welcome = http.get(&url).send().await.unwrap();
    let cookie = welcome.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    for (path, status) in [("", 200), ("page.js", 200), ("api/openai/chat/completions", 405)] {
        let request = || http.get(format!("{page}{path}"));
        assert_eq!(request().send().await.unwrap().status(), 401);
        assert_eq!(request().header("cookie", cookie).send().await.unwrap().status(), status);
    }
}
