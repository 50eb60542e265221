// A mistyped deal code, with a field to try again.

import type { ApiError } from "../../lib/errors";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { DealCodeForm } from "../../ui/fields";
import { openPasted } from "../../ui/openPasted";

export const DealError = ({ error, typed }: { error: ApiError; typed?: string }) => (
  <ErrorScreen error={error}>
    <DealCodeForm action="Play it" initial={typed} onSubmit={openPasted} />
  </ErrorScreen>
);
