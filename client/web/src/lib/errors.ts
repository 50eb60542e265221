import type * as Wire from "../protocol.gen";

/** Why a request was refused, or why this tab was put out of its room. */
export interface ApiError {
  code: Wire.Error["code"] | Wire.Ejected["why"];
  reason: string;
}
