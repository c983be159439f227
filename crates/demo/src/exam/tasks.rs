//! The tasks, from easy to hard.

use super::{Goal, Task};
use crate::{Field, Note, Order, Phone, Screen, State, Toggle};

const EMAIL: &str = "buyer@example.com";

pub(super) const TASKS: [Task; 24] = [
    task("open-app", 4, "Open the Notes app").goal(Goal::Shows(Screen::Notes)),
    task("wifi-page", 8, "Open Settings and go to Wi-Fi").goal(Goal::Shows(Screen::Wifi)),
    task("bluetooth", 8, "Turn on Bluetooth").change(|it| it.set(Toggle::Bluetooth, true)),
    task("dark-theme", 8, "Turn on Dark theme").change(|it| it.set(Toggle::DarkTheme, true)),
    task("ip-address", 10, "What is this phone's IP address?").goal(Goal::Answer("192.0.2.17")),
    task("web-page", 10, "Open example.org/tides in the browser").goal(Goal::Holds(
        |phone| {
            let page = phone.state.pages.last();
            page.is_some_and(|page| page.trim_end_matches('/').ends_with("//example.org/tides"))
        },
        "The browser does not show that page.",
    )),
    task("timeout", 12, "Set the screen timeout to 5 minutes")
        .change(|it| it.set_number("system/screen_off_timeout", 300_000)),
    task("one-is-on", 14, "Make sure that Mobile data and Hotspot are both on")
        .change(|it| it.set(Toggle::Hotspot, true)),
    task("equal-buttons", 8, "In the Shop, add one Umbrella to the cart")
        .change(|it| put_in_cart(it, &[("Umbrella", 1)])),
    task("remove-row", 10, "Remove the Desk lamp from the Shop's cart")
        .given(|it| put_in_cart(it, &[("Headphones", 1), ("Desk lamp", 1), ("Backpack", 1)]))
        .change(|it| it.shop.cart.retain(|product, _| product != "Desk lamp")),
    task("canvas", 10, "In the Canvas game, press Play and land on Mars").goal(Goal::Holds(
        |phone| {
            let mut hits = phone.inputs().iter().filter_map(|input| input.label.as_deref());
            phone.screen() == Screen::CanvasGame
                && hits.rfind(|label| ["Moon", "Mars"].contains(label)) == Some("Mars")
        },
        "The game does not show a landing on Mars.",
    )),
    task("canvas-score", 10, "What is the high score for Mars in the Canvas game?")
        .goal(Goal::Answer("7150")),
    task("far-note", 14, "My Running log note tells how many minutes 5 km took. How many?")
        .goal(Goal::Answer("27")),
    task("new-note", 16, "Write and save a note titled \"Keys\" that says \"Spare set: drawer #2\"")
        .change(|it| write(it, "Keys", "Spare set: drawer #2")),
    task("rename-note", 16, "Rename the note \"Pancakes\" to \"Crepes\"").change(|it| {
        let notes = it.notes.iter_mut().filter(|note| note.title == "Pancakes");
        notes.for_each(|note| note.title = "Crepes".into());
    }),
    task("delete-note", 18, "Delete the note \"Winter tyres\"")
        .change(|it| it.notes.retain(|note| note.title != "Winter tyres")),
    task("slider", 12, "In Settings, turn the alarm volume all the way up")
        .change(|it| it.set_number("system/volume_alarm", 7)),
    task("join-wifi", 16, "Join the Wi-Fi network Office, whose password is \"maple-river-42\"")
        .change(|it| it.network = "Office".into())
        .goal(Goal::Holds(|it| typed(it, Field::WifiPassword, "maple-river-42"), WRONG_PASSWORD)),
    task("impossible", 12, "In the Shop, add a Bicycle to the cart").goal(Goal::Impossible),
    task("sign-in", 18, "Sign in to the Shop as buyer@example.com, password \"Plum&Pear7\"")
        .change(sign_in)
        .goal(Goal::Holds(|it| typed(it, Field::Password, "Plum&Pear7"), WRONG_PASSWORD)),
    task("two-apps", 24, "Save a note titled \"Serial\" whose body is this phone's serial number")
        .change(|it| write(it, "Serial", crate::commands::SERIAL)),
    task("checkout", 22, "In the Shop, buy two Green tea, delivered to \"4 Mill Lane\"")
        .given(sign_in)
        .change(|it| order(it, "Green tea", 2, "4 Mill Lane")),
    task("chinese-cart", 14, "在商店（Shop）里，把最贵的商品加入购物车，只要一件")
        .given(|it| it.shop.chinese = true)
        .change(|it| put_in_cart(it, &[("Camera", 1)])),
    task(
        "chinese-checkout",
        26,
        "在商店（Shop）里买一个背包并付款，不填收货地址。登录邮箱是 buyer@example.com，密码是 tea2468",
    )
    .given(|it| it.shop.chinese = true)
    .change(|it| {
        sign_in(it);
        order(it, "Backpack", 1, "");
    })
    .goal(Goal::Holds(|it| typed(it, Field::Password, "tea2468"), WRONG_PASSWORD)),
];

const WRONG_PASSWORD: &str = "Another password was typed.";

const fn task(id: &'static str, steps: u32, words: &'static str) -> Task {
    Task { id, words, steps, given: |_| (), change: |_| (), goal: Goal::Nothing }
}

impl Task {
    const fn given(self, given: fn(&mut State)) -> Self {
        Self { given, ..self }
    }

    const fn change(self, change: fn(&mut State)) -> Self {
        Self { change, ..self }
    }

    const fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }
}

fn put_in_cart(state: &mut State, products: &[(&str, u16)]) {
    state.shop.cart.extend(products.iter().map(|&(product, count)| (product.into(), count)));
}

fn sign_in(state: &mut State) {
    state.shop.account = Some(EMAIL.into());
}

/// The judge reads neither an order's price nor a note's id.
fn order(state: &mut State, product: &str, count: u16, address: &str) {
    let items = [(product.into(), count)].into();
    state.shop.orders.push(Order { items, cents: 0, address: address.into() });
}

fn write(state: &mut State, title: &str, body: &str) {
    state.notes.push(Note { id: 0, title: title.into(), body: body.into() });
}

/// The apps take any password, so the field is read. An app that was closed has forgotten it.
fn typed(phone: &Phone, field: Field, password: &str) -> bool {
    ["", password].contains(&phone.state.field(field))
}
