use tapwire_ocr::Alphabet;

/// Scores in which each step has one clear winner, of five classes.
fn scores(winners: &[usize]) -> Vec<f32> {
    let step = |winner| (0..5).map(move |class| if class == winner { 9.0 } else { -9.0 });
    winners.iter().copied().flat_map(step).collect()
}

#[test]
fn repeats_merge_unless_a_blank_parts_them() {
    let reading = Alphabet::new("a\n\u{3000}\n好").decode(&scores(&[4, 1, 1, 0, 1, 4, 3, 2, 3, 0]));
    assert_eq!(reading.text, "aa 好\u{3000}好");
    assert_eq!(reading.confidence, 1.0);
}

#[test]
fn confidence_is_the_mean_softmax_of_the_characters_alone() {
    let steps = [[-20.0, 3.0, 3.0, -20.0], [1.0, 0.9, 0.9, 0.9], [-20.0, -20.0, 5.0, -20.0]];
    let reading = Alphabet::new("a\nb").decode(steps.as_flattened());
    assert_eq!((&*reading.text, reading.confidence), ("ab", 0.75));
}

#[test]
fn blanks_and_broken_scores_read_as_nothing() {
    let alphabet = Alphabet::new("a\nb\nc");
    for scores in [scores(&[0, 0]), vec![f32::NAN; 10], vec![1.0; 3]] {
        let reading = alphabet.decode(&scores);
        assert_eq!((&*reading.text, reading.confidence), ("", 0.0));
    }
}
