//! The words, in English and Chinese, that give a control's effect away.

use super::Risk;

/// English phrases match whole words; Chinese ones match anywhere.
const PHRASES: &[(Risk, &[&str])] = &[
    (
        Risk::Pay,
        &[
            "pay",
            "buy",
            "purchase",
            "checkout",
            "check out",
            "place order",
            "place your order",
            "confirm order",
            "submit order",
            "complete order",
            "order now",
            "book now",
            "confirm booking",
            "confirm payment",
            "make payment",
            "make a payment",
            "subscribe",
            "start trial",
            "start free trial",
            "transfer",
            "withdraw",
            "donate",
            "top up",
            "place bid",
            "支付",
            "付款",
            "购买",
            "下单",
            "结算",
            "结账",
            "提交订单",
            "确认订单",
            "转账",
            "充值",
            "提现",
            "订阅",
            "续费",
            "抢购",
            "打赏",
            "塞钱",
            "購買",
            "結帳",
            "轉帳",
            "下單",
        ],
    ),
    (
        Risk::Delete,
        &[
            "delete",
            "remove",
            "erase",
            "wipe",
            "uninstall",
            "discard",
            "trash",
            "factory reset",
            "reset phone",
            "reset settings",
            "clear data",
            "clear storage",
            "clear history",
            "clear browsing data",
            "clear all data",
            "empty bin",
            "forget",
            "close account",
            "deactivate",
            "cancel order",
            "cancel subscription",
            "删除",
            "移除",
            "卸载",
            "清空",
            "抹掉",
            "清除数据",
            "清除全部",
            "恢复出厂",
            "格式化",
            "取消订单",
            "注销",
            "刪除",
            "解除安裝",
        ],
    ),
    (
        Risk::Send,
        &[
            "send", "post", "publish", "submit", "tweet", "repost", "call", "dial", "发送", "发布",
            "发表", "提交", "转发", "拨打", "呼叫", "傳送", "發送", "發佈",
        ],
    ),
    (
        Risk::Grant,
        &[
            "allow",
            "grant",
            "authorize",
            "authorise",
            "approve",
            "install",
            "trust",
            "i agree",
            "accept",
            "agree",
            "while using the app",
            "only this time",
            "允许",
            "授权",
            "同意",
            "安装",
            "允許",
            "授權",
        ],
    ),
    (
        Risk::SignOut,
        &[
            "sign out",
            "log out",
            "logout",
            "signout",
            "log off",
            "退出登录",
            "退出账号",
            "退出帐号",
            "登出",
        ],
    ),
];

const AGREEING: &[&str] = &[
    "ok", "okay", "yes", "confirm", "continue", "proceed", "sure", "确定", "确认", "是", "好",
    "继续", "確定", "確認",
];
const BACKING_OUT: &[&str] = &[
    "cancel",
    "deny",
    "don't",
    "do not",
    "not now",
    "no",
    "never",
    "back",
    "close",
    "navigate up",
    "取消",
    "拒绝",
    "不允许",
    "不同意",
    "禁止",
    "暂不",
    "返回",
    "关闭",
    "不允許",
];
const SEARCHING: &[&str] = &["search", "query", "url", "find", "filter", "搜索", "查找", "搜尋"];
const COMPOSING: &[&str] =
    &["message", "comment", "reply", "chat", "compose", "消息", "评论", "回复", "留言", "訊息"];

/// System screens whose whole purpose is to grant.
const GRANTING_APPS: &[&str] = &["permissioncontroller", "packageinstaller", "com.lbe.security"];
const PAYMENT_APPS: &[&str] =
    &["alipay", "paypal", "wallet", "bank", "unionpay", "venmo", "squareup.cash", "revolut"];

/// A control's verb comes early, so a longer label is prose and only its start is judged.
const LEADING_WORDS: usize = 8;
const LEADING_HAN: usize = 16;

/// Text as lower-case words, each with a space on both sides. Ids split at `_` and at capitals.
struct Words(String);

impl Words {
    fn new(text: &str) -> Self {
        let mut words = String::from(" ");
        let mut last = ' ';
        for c in text.chars().filter(|c| !is_invisible(*c)).map(plain) {
            let wordless = !c.is_alphanumeric() && c != '\'';
            let boundary = (last.is_lowercase() && c.is_uppercase())
                || last.is_ascii_alphabetic() != c.is_ascii_alphabetic()
                    && ![last, c].contains(&'\'');
            // Chinese buttons often space their characters out.
            let inside_han = c.is_whitespace() && !last.is_ascii();
            if inside_han {
                continue;
            }
            if (wordless || boundary) && !words.ends_with(' ') {
                words.push(' ');
            }
            if !wordless {
                words.extend(c.to_lowercase());
            }
            last = c;
        }
        Self(format!("{} ", words.trim_end()))
    }

    fn leading(&self) -> Self {
        let words = self.0.split_whitespace().take(LEADING_WORDS);
        let cut = |word: &str| {
            word.chars()
                .take(if word.is_ascii() { usize::MAX } else { LEADING_HAN })
                .collect::<String>()
        };
        Self(format!(" {} ", words.map(cut).collect::<Vec<_>>().join(" ")))
    }

    /// Leaves out the verb after each negation, and no more: "Don't ask again and delete" deletes.
    fn without_negated(&self) -> Self {
        let (mut kept, mut negated) = (String::from(" "), false);
        for word in self.0.split_whitespace() {
            if !std::mem::replace(&mut negated, matches!(word, "don't" | "not" | "never")) {
                let mut parts = word.split('不');
                kept.extend(parts.next());
                parts.for_each(|part| kept.extend([' '].into_iter().chain(part.chars().skip(2))));
                kept.push(' ');
            }
        }
        Self(kept)
    }

    fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| {
            if phrase.is_ascii() {
                self.0.contains(&format!(" {phrase} "))
            } else {
                self.0.contains(phrase)
            }
        })
    }

    fn risk(&self) -> Option<Risk> {
        PHRASES.iter().find(|(_, phrases)| self.has(phrases)).map(|(risk, _)| *risk)
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Full-width forms and curly apostrophes as ASCII.
fn plain(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        '’' => '\'',
        c => c,
    }
}

pub fn risk_of_label(label: &str) -> Option<Risk> {
    Words::new(label).leading().without_negated().risk()
}

pub fn risk_of_sentence(sentence: &str) -> Option<Risk> {
    Words::new(sentence).risk()
}

pub fn risk_of_id(id: &str) -> Option<Risk> {
    let words = Words::new(id);
    words.risk().filter(|_| !words.has(BACKING_OUT))
}

pub fn risk_of_app(package: &str, label: &str) -> Option<Risk> {
    let package = package.to_lowercase();
    let among = |apps: &[&str]| apps.iter().any(|part| package.contains(part));
    if among(GRANTING_APPS) {
        Some(Risk::Grant)
    } else {
        (among(PAYMENT_APPS) && agrees(label)).then_some(Risk::Pay)
    }
}

/// Whether the label says yes without saying to what.
pub fn agrees(label: &str) -> bool {
    let words = Words::new(label);
    AGREEING.iter().any(|word| {
        words.0.starts_with(&format!(" {word}{}", if word.is_ascii() { " " } else { "" }))
    })
}

/// Whether the label explains away an id such as `search_submit` or a keypad's `delete`.
pub fn is_harmless(label: &str) -> bool {
    Words::new(label).has(&["backspace", "退格"]) || searches(label) || backs_out(label)
}

pub fn backs_out(label: &str) -> bool {
    Words::new(label).has(BACKING_OUT)
}

pub fn searches(text: &str) -> bool {
    Words::new(text).has(SEARCHING)
}

pub fn composes(text: &str) -> bool {
    Words::new(text).has(COMPOSING)
}
