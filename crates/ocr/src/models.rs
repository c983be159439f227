//! The two networks, on tract. Each is planned once, for every size of image.

use std::sync::{Arc, LazyLock};

use tract_onnx::{pb::ModelProto, tract_hir::internal::*};

use crate::{Alphabet, Answer, Error, Image, Job, Result, graph, line, sheet};

type Plan = Arc<TypedRunnableModel>;
type Lazy<T> = LazyLock<Result<T>, Box<dyn FnOnce() -> Result<T> + Send>>;

/// The detector and the recogniser. Each is loaded when first needed, and threads may share them.
pub struct Models {
    detector: Lazy<Plan>,
    recogniser: Lazy<(Plan, Alphabet)>,
}

impl Models {
    /// Takes the two ONNX files.
    pub fn new(detector: Vec<u8>, recogniser: Vec<u8>) -> Self {
        Self {
            detector: lazy("detector", move || load_detector(parse(detector)?)),
            recogniser: lazy("recogniser", move || load_recogniser(parse(recogniser)?)),
        }
    }

    /// Loads the recogniser ahead of its first job. A failure is that job's answer.
    pub fn load_recogniser(&self) {
        LazyLock::force(&self.recogniser);
    }

    /// Does a job on this thread.
    pub fn run(&self, job: &Job) -> Result<Answer> {
        match job {
            Job::Detect(image) => {
                let plan = self.detector.as_ref().map_err(Error::clone)?;
                infer(plan, image, |chances| {
                    Answer::Chances(chances.iter().map(|chance| (chance * 255.0) as u8).collect())
                })
            }
            Job::Recognise(image) => {
                let (plan, alphabet) = self.recogniser.as_ref().map_err(Error::clone)?;
                infer(plan, image, |scores| Answer::Text(alphabet.decode(scores)))
            }
        }
        .map_err(|cause| Error(format!("a model could not be run ({})", cause.root_cause())))
    }
}

fn lazy<T>(name: &'static str, load: impl FnOnce() -> TractResult<T> + Send + 'static) -> Lazy<T> {
    LazyLock::new(Box::new(move || {
        load()
            .map_err(|why| Error(format!("the {name} could not be loaded ({})", why.root_cause())))
    }))
}

fn parse(file: Vec<u8>) -> TractResult<ModelProto> {
    tract_onnx::onnx().proto_model_for_read(&mut file.as_slice())
}

fn load_detector(proto: ModelProto) -> TractResult<Plan> {
    plan(proto, |symbols| ["h", "w"].map(|side| symbols.sym(side).to_dim() * sheet::STRIDE))
}

fn load_recogniser(mut proto: ModelProto) -> TractResult<(Plan, Alphabet)> {
    let characters = proto.metadata_props.iter().find(|entry| entry.key == "character");
    let alphabet = Alphabet::new(&characters.context("it lists no characters")?.value);

    let graph = proto.graph.as_mut().context("it has no graph")?;
    // A softmax over 18,710 classes changes no winner.
    let softmax = graph.node.last_mut().filter(|node| node.op_type == "Softmax");
    softmax.context("it does not end in a softmax")?.op_type = "Identity".into();
    // The rows that the convolutions leave, one for 16 pixels, are averaged into one.
    let pools = graph.node.iter_mut().filter(|node| node.op_type == "AveragePool");
    for attribute in pools.flat_map(|pool| &mut pool.attribute) {
        if let ("kernel_shape" | "strides", [rows, _]) = (&*attribute.name, &mut *attribute.ints) {
            *rows = i64::from(line::HEIGHT / 16);
        }
    }
    let plan =
        plan(proto, |symbols| [line::HEIGHT.into(), symbols.sym("w").to_dim() * line::STEP])?;
    Ok((plan, alphabet))
}

fn plan(mut proto: ModelProto, sides: impl Fn(&SymbolScope) -> [TDim; 2]) -> TractResult<Plan> {
    graph::shorten(proto.graph.as_mut().context("it has no graph")?);
    let onnx = tract_onnx::onnx().with_ignore_output_shapes(true).with_ignore_value_info(true);
    let model = onnx.model_for_proto_model(&proto)?;
    drop(proto);
    // Lets tract see that sides stay whole when halved and doubled again.
    model.symbols.add_assertion("h >= 1")?;
    model.symbols.add_assertion("w >= 1")?;
    let [height, width] = sides(&model.symbols);
    let input = f32::fact([1.into(), 3.into(), height, width]);
    model.with_input_fact(0, input.into())?.into_optimized()?.into_runnable()
}

/// Both networks take planes of blue, green and red, from -1 to 1.
fn infer(plan: &Plan, image: &Image, read: impl Fn(&[f32]) -> Answer) -> TractResult<Answer> {
    let (size, pixels) = (image.size.to_usize(), image.pixels.as_chunks::<4>().0);
    let plane =
        |colour: usize| pixels.iter().map(move |pixel| f32::from(pixel[colour]) / 127.5 - 1.0);
    let planes: Vec<f32> = plane(2).chain(plane(1)).chain(plane(0)).collect();
    let input = Tensor::from_shape(&[1, 3, size.height, size.width], &planes)?;
    let outputs = plan.run(tvec![input.into()])?;
    Ok(read(outputs.first().context("it has no output")?.try_as_plain_ram()?.as_slice()?))
}
