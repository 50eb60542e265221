// A mistyped deal code, with a field to try again.

import type { ApiError } from "../../lib/errors";
import { playDeal } from "../../state/navigation";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { DealCodeForm } from "../../ui/fields";

export const DealError = ({ error }: { error: ApiError }) => (
  <ErrorScreen error={error}>
    <DealCodeForm action="Play it" onSubmit={playDeal} />
  </ErrorScreen>
);
