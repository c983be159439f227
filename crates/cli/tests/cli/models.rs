//! Getting the OCR models. The real ones are tried by the browser tests, on the release build.

use crate::harness::{Home, finish, start};

const DETECTOR: &str = "PP-OCRv6_det_small.onnx";

#[tokio::test]
async fn a_missing_or_damaged_model_is_refused_and_not_kept() {
    let (home, site) = (Home::new(), tempfile::tempdir().unwrap());
    let folder = site.path().to_str().unwrap();
    std::fs::write(site.path().join("index.html"), "").unwrap();
    let (_server, url) =
        start(&mut home.command(&["serve", "--port", "0", "--site", folder])).await;
    let (mirror, from) = (["models", "get", "--mirror", &url], ["models", "get", "--from", folder]);

    home.run(&mirror).await.failed(4, "ocr_download_failed");
    home.run(&from).await.failed(4, "ocr_models_missing");
    std::fs::write(site.path().join(DETECTOR), "not a model").unwrap();
    home.run(&mirror).await.failed(4, "ocr_model_damaged");
    home.run(&from).await.failed(4, "ocr_model_damaged");
    assert!(!home.0.path().join("models").join(DETECTOR).exists());
}

#[tokio::test]
async fn without_models_ocr_says_so_and_the_rest_works() {
    let home = Home::new();
    home.run(&["ocr", "a.png"]).await.failed(4, "ocr_models_missing");
    home.run(&["models", "check"]).await.failed(4, "ocr_models_missing");
    let analyzed = finish(&mut home.command(&["--demo", "analyze"]), b"").await;
    assert_eq!(analyzed.json()["meta"]["ocr"], "off");
}
