import type { ComponentProps, ReactNode } from "react";

const PATHS = {
  close: "M5 5l10 10M15 5L5 15",
  send: "M3 3l14 7-14 7 2.5-7zM5.5 10H11",
  thread: "M3 4h14v10H9l-4 3.5V14H3zM6.5 7.5h7M6.5 10.5h4",
  search: "M14 9A5 5 0 1 1 4 9a5 5 0 0 1 10 0zM12.7 12.7L17 17",
  edit: "M3.5 16.5l1-4L13.5 3.5l3 3-9 9zM11.5 5.5l3 3",
  trash: "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5L6 17h8l1-11.5",
  link: "M8 12l4-4M9 5.5l1.5-1.5a3.2 3.2 0 0 1 5.5 5.5L14.5 11M11 14.5L9.5 16A3.2 3.2 0 0 1 4 10.5L5.5 9",
  more: "M4.5 9.5v1M10 9.5v1M15.5 9.5v1",
  file: "M5 2.5h6.5L15 6v11.5H5zM11 3v3.5h3.5M7.5 10.5h5M7.5 13.5h5",
  hash: "M8.5 3l-2 14M13.5 3l-2 14M4 7.5h13M3 12.5h13",
  lock: "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3",
  shared: "M7.5 5l5 5-5 5-5-5zM12.5 5l5 5-5 5-5-5z",
  home: "M3 9.5L10 3l7 6.5V17h-5v-5H8v5H3z",
  bell: "M3.5 14.5h13L15 12V8A5 5 0 0 0 5 8v4zM8.5 17.2h3",
  chart: "M3 3v14h14M7 13.5V10M11 13.5V5.5M15 13.5V8",
  plus: "M10 4v12M4 10h12",
  check: "M4 10.5l4 4 8-9",
  person: "M13 6.5a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM4 17a6 5 0 0 1 12 0",
  malicious: "M7 2.5h6L17.5 7v6L13 17.5H7L2.5 13V7zM7.5 7.5l5 5M12.5 7.5l-5 5",
  suspicious: "M10 2.5l8 14H2zM10 8v4M10 14.2v.1",
  benign: "M17.5 10a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0zM6.5 10.3l2.5 2.5 4.5-5.3",
  inconclusive: "M3 3h14v14H3zM7.8 8a2.2 2.2 0 1 1 3.2 2c-.7.4-1 .8-1 1.5M10 14v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

type IconButtonProps = { icon: IconName; label: string } & ComponentProps<"button">;

export function IconButton({ icon, label, ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
