//! A model that gives prepared replies.

use std::{cell::RefCell, rc::Rc, time::Duration};

use base64::prelude::*;
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};
use tapwire_adb::Runtime;
use tapwire_agent::Outcome;
use tapwire_model::{Http, HttpRequest, HttpResponse};
use tapwire_screen::Frame;

use crate::rig::Rig;

pub const DONE: &str = r#"{"action":"done","summary":"finished"}"#;

/// A tap on the listed element whose label starts so.
pub fn tap(label: &str) -> String {
    format!(r#"{{"action":"tap","target":"«{label}»"}}"#)
}

pub fn done() -> Outcome {
    Outcome::Done { summary: "finished".into() }
}

/// One request that the model got.
#[derive(Clone)]
pub struct Asked(pub Value);

impl Asked {
    fn parts(&self) -> impl Iterator<Item = &Value> {
        let contents = self.0["messages"].as_array().unwrap().iter().map(|turn| &turn["content"]);
        contents.flat_map(|all| all.as_array().map_or(std::slice::from_ref(all), Vec::as_slice))
    }

    pub fn text(&self) -> String {
        let texts = self.parts().filter_map(|part| part.as_str().or(part["text"].as_str()));
        texts.collect::<Vec<_>>().join("\n")
    }

    pub fn pictures(&self) -> Vec<Frame> {
        let urls = self.parts().filter_map(|part| part["image_url"]["url"].as_str());
        let bytes = urls.map(|url| BASE64_STANDARD.decode(url.split_once(',').unwrap().1).unwrap());
        bytes.map(|jpeg| Frame::decode(&jpeg).unwrap()).collect()
    }

    /// The listing's line for a label.
    pub fn line(&self, label: &str) -> Option<String> {
        let text = self.text();
        let (_, listing) = text.rsplit_once("<screen app")?;
        listing.lines().find(|line| line.contains(&format!("\"{label}"))).map(Into::into)
    }
}

/// Gives its replies in order, and the last one for ever. `«Label»` stands for a handle.
pub struct Script {
    replies: Vec<String>,
    runtime: Rc<dyn Runtime>,
    think: Duration,
    /// Called with the request's index as the model begins to think.
    meanwhile: Box<dyn Fn(usize)>,
    asked: RefCell<Vec<Asked>>,
}

impl Script {
    pub fn new(rig: &Rig, replies: &[&str]) -> Self {
        Self {
            replies: replies.iter().map(|&reply| reply.into()).collect(),
            runtime: rig.runtime.clone(),
            think: Duration::ZERO,
            meanwhile: Box::new(|_| ()),
            asked: RefCell::default(),
        }
    }

    pub fn thinking(self, seconds: u64, meanwhile: impl Fn(usize) + 'static) -> Self {
        Self { think: Duration::from_secs(seconds), meanwhile: Box::new(meanwhile), ..self }
    }

    pub async fn run(self, rig: &Rig) -> (Outcome, Vec<Asked>) {
        let script = Rc::new(self);
        let outcome = rig.run_task("Do the test's task", script.clone()).await;
        (outcome, script.asked.take())
    }
}

impl Http for Script {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>> {
        let asked = Asked(serde_json::from_str(&request.body.unwrap()).unwrap());
        let index = self.asked.borrow().len();
        let mut pieces = self.replies[index.min(self.replies.len() - 1)].split(['«', '»']);
        let mut reply = pieces.next().unwrap().to_owned();
        while let (Some(label), Some(rest)) = (pieces.next(), pieces.next()) {
            let line = asked.line(label).unwrap_or_else(|| {
                panic!("no {label} in {:?}", asked.text().rsplit("Step ").next())
            });
            reply.extend([line.split(' ').next().unwrap(), rest]);
        }
        self.asked.borrow_mut().push(asked);
        (self.meanwhile)(index);
        Box::pin(async move {
            self.runtime.sleep(self.think).await;
            let choice = json!({ "message": { "content": reply }, "finish_reason": "stop" });
            Ok(HttpResponse::json(200, json!({ "choices": [choice] }).to_string()))
        })
    }
}
