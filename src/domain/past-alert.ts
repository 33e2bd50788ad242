/** An alert from a channel's history or a file. Its text is not redacted yet. */
export interface PastAlert {
  /** When it was sent. */
  at: number;
  /** Its time was written with no zone. */
  lacksZone?: boolean;
  text: string;
  ts?: string;
  id?: string;
  link?: string;
  isEdited?: boolean;
  /** The names of those that others gave it. */
  reactions?: string[];
}
