import type { ReactNode } from "react";
import type { TextObject } from "../../slack/block-kit.js";
import type { RichInline, RichPart } from "../../slack/rich-text.js";
import type { Workspace } from "../server.js";
import { nameOf, useSession } from "../session.js";
import { showEmoji, withEmoji } from "./emoji.js";
import { Link } from "./link.js";
import { decode, parseMrkdwn } from "./mrkdwn.js";

const MENTIONS = ["user", "usergroup", "channel", "broadcast"];

export function textOf(workspace: Workspace, inline: RichInline): string {
  switch (inline.type) {
    case "text":
      return inline.text;
    case "link":
      return inline.text || inline.url;
    case "emoji":
      return showEmoji(inline.name);
    case "user":
      return `@${nameOf(workspace, inline.user_id)}`;
    case "usergroup":
      return `@${workspace.groups.find(({ id }) => id === inline.usergroup_id)?.handle ?? inline.usergroup_id}`;
    case "channel":
      return `#${workspace.channels.find(({ id }) => id === inline.channel_id)?.name ?? inline.channel_id}`;
    case "broadcast":
      return `@${inline.range}`;
    case "date":
      return inline.fallback ?? new Date(inline.timestamp * 1000).toLocaleString();
  }
}

function Inline({ inline }: { inline: RichInline }): ReactNode {
  const { workspace } = useSession();
  const { bold, italic, strike, underline, code } = inline.style ?? {};
  let node: ReactNode = textOf(workspace, inline);
  if (node === "") return null;
  if (inline.type === "link") node = <Link url={inline.url}>{node}</Link>;
  if (MENTIONS.includes(inline.type)) node = <span className="mention">{node}</span>;
  if (code) node = <code>{node}</code>;
  if (bold) node = <strong>{node}</strong>;
  if (italic) node = <em>{node}</em>;
  if (strike) node = <s>{node}</s>;
  return underline ? <u>{node}</u> : node;
}

function inlines(elements: RichInline[]): ReactNode {
  return elements.map((inline, index) => <Inline key={index} inline={inline} />);
}

function Part({ part }: { part: RichPart }): ReactNode {
  switch (part.type) {
    case "rich_text_section":
      return <p>{inlines(part.elements)}</p>;
    case "rich_text_quote":
      return <blockquote>{inlines(part.elements)}</blockquote>;
    case "rich_text_preformatted":
      return <pre>{inlines(part.elements)}</pre>;
    case "rich_text_list": {
      const items = part.elements.map((item, index) => <li key={index}>{inlines(item.elements)}</li>);
      const style = { marginLeft: `${(part.indent ?? 0) * 1.5}em` };
      if (part.style === "bullet") return <ul style={style}>{items}</ul>;
      return (
        <ol style={style} start={(part.offset ?? 0) + 1}>
          {items}
        </ol>
      );
    }
  }
}

export function RichText({ parts }: { parts: RichPart[] }): ReactNode {
  return (
    <div className="text">
      {parts.map((part, index) => (
        <Part key={index} part={part} />
      ))}
    </div>
  );
}

export function Mrkdwn({ text }: { text: string }): ReactNode {
  return <RichText parts={parseMrkdwn(text)} />;
}

export function plainTextOf(object: TextObject): string {
  const text = decode(object.text);
  return object.type === "plain_text" && object.emoji === false ? text : withEmoji(text);
}

export function Text({ object }: { object: TextObject }): ReactNode {
  if (object.type === "mrkdwn") return <Mrkdwn text={object.text} />;
  return <div className="text">{plainTextOf(object)}</div>;
}
