//! Shortens the models' graphs before tract plans them. It would find the same savings itself,
//! but slowly, and planning is most of what a new process or worker waits for.

use std::collections::HashMap;

use tract_onnx::pb::{GraphProto, NodeProto};

/// How the exporter spells GELU.
const GELU: [&str; 5] = ["Div", "Erf", "Add", "Mul", "Mul"];

/// Takes out more than half of the nodes. It relies on the order in which the two files list
/// them, which their hashes fix.
pub(crate) fn shorten(graph: &mut GraphProto) {
    let weights: HashMap<String, usize> =
        graph.initializer.iter().enumerate().map(|(at, it)| (it.name.clone(), at)).collect();
    let mut aliases = HashMap::<String, String>::new();
    let mut nodes = Vec::<NodeProto>::new();
    for mut node in std::mem::take(&mut graph.node) {
        for input in &mut node.input {
            if let Some(source) = aliases.get(input) {
                input.clone_from(source);
            }
        }
        match (&*node.op_type, &node.input[..], &node.output[..], nodes.last_mut()) {
            ("Identity", [input], [output], _) => {
                aliases.insert(output.clone(), input.clone());
            }
            ("Add", [input, bias], _, Some(conv))
                if conv.op_type == "Conv"
                    && conv.input.len() == 2
                    && conv.output.contains(input)
                    && let Some(&at) = weights.get(bias) =>
            {
                let dims = &mut graph.initializer[at].dims;
                *dims = vec![dims.iter().product()];
                conv.input.push(bias.clone());
                conv.output = node.output;
            }
            _ => nodes.push(node),
        }
        if let Some(chain @ [first, .., last]) = nodes.last_chunk::<5>()
            && chain.iter().map(|node| &node.op_type).eq(GELU)
        {
            let (input, output) =
                (first.input.iter().take(1).cloned().collect(), last.output.clone());
            nodes.truncate(nodes.len() - GELU.len());
            nodes.push(NodeProto { op_type: "Gelu".into(), input, output, ..NodeProto::default() });
        }
    }
    graph.node = nodes;
    for output in &mut graph.output {
        if let Some(source) = aliases.remove(&output.name) {
            output.name = source;
        }
    }
}
