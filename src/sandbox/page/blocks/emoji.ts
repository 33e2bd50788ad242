// Emoji are drawn by the system's font, so nothing is fetched. A name that is not here stays as `:name:`.
const EMOJI = new Map(
  Object.entries({
    "+1": "👍",
    thumbsup: "👍",
    "-1": "👎",
    thumbsdown: "👎",
    white_check_mark: "✅",
    heavy_check_mark: "✔️",
    ballot_box_with_check: "☑️",
    x: "❌",
    eyes: "👀",
    red_circle: "🔴",
    large_orange_circle: "🟠",
    large_yellow_circle: "🟡",
    large_green_circle: "🟢",
    large_blue_circle: "🔵",
    white_circle: "⚪",
    black_circle: "⚫",
    rotating_light: "🚨",
    warning: "⚠️",
    fire: "🔥",
    lock: "🔒",
    key: "🔑",
    shield: "🛡️",
    mag: "🔍",
    bell: "🔔",
    no_entry: "⛔",
    question: "❓",
    exclamation: "❗",
    information_source: "ℹ️",
    hourglass_flowing_sand: "⏳",
    repeat: "🔁",
    robot_face: "🤖",
    cloud: "☁️",
    memo: "📝",
    wave: "👋",
    raised_hand: "✋",
    pray: "🙏",
    tada: "🎉",
    thinking_face: "🤔",
    slightly_smiling_face: "🙂",
    smile: "😄",
  }),
);

export function showEmoji(name: string): string {
  return EMOJI.get(name.split("::")[0] ?? "") ?? `:${name}:`;
}

export function withEmoji(text: string): string {
  return text.replace(/:([a-z0-9_+-]{1,50}):/g, (_whole, name: string) => showEmoji(name));
}
