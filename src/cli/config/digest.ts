import { IANAZone } from "luxon";
import { z } from "zod";

const TIME = 'is a time on the 24-hour clock, such as "09:00"';

export const digestSettings = z.strictObject({
  at: z
    .string(TIME)
    .transform((time) => time.padStart(5, "0"))
    .pipe(z.iso.time({ precision: -1, error: TIME })),
  zone: z
    .string()
    .refine((zone) => IANAZone.isValidZone(zone), "is a time zone, such as Europe/Berlin")
    .default("UTC"),
  channel: z.string().trim().min(1).optional(),
});
