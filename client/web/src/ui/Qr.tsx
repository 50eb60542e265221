import { useMemo } from "preact/hooks";
import { encode } from "uqr";
import { t } from "../platform/i18n/i18n";
import "./Qr.css";

export function Qr({
  text,
  label = t("QR code of the invite link"),
}: {
  text: string;
  label?: string;
}) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { border: 2, ecc: "M" });
    const squares = data.flatMap((row, y) =>
      row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
    );
    return { size, path: squares.join("") };
  }, [text]);
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label}>
      <rect width={size} height={size} fill="#fff" />
      <path d={path} />
    </svg>
  );
}
