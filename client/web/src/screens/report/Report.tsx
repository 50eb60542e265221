// A match's report.

import { Loading } from "../../ui/ErrorScreen";

export const Report = (_: { id: string }) => <Loading title="Match report" />;
