// Pupils' cards, to print and cut out.

import { useState } from "preact/hooks";
import { useQuery } from "../../net/hooks";
import { dotted } from "../../platform/i18n/format";
import { isolated, rich, t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import type { MyRoom, PupilCard } from "../../protocol.gen";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Choice } from "../../ui/fields";
import { Qr } from "../../ui/Qr";
import { Loading, Screen } from "../../ui/Screen";
import { usePublicUrl } from "../../ui/share";
import { useSecretLink } from "../devices/SecretLink";
import { titleOfRoom } from "../group/Keep";
import { WithGroup } from "../group/WithGroup";
import { withoutScheme } from "../room/lobby/Invite";
import { LoopbackNotice } from "../room/lobby/reach";
import { Named, nameOf } from "./words";
import "./Cards.css";

/** `id` is that of the class's page. */
export function Cards({ id }: { id: string }) {
  return (
    <WithGroup id={id} title={t("Print cards")}>
      {(room) => <Sheets room={room} />}
    </WithGroup>
  );
}

function Sheets({ room }: { room: MyRoom }) {
  const { answer, error } = useQuery({ type: "get_cards", code: room.code });
  const [only, setOnly] = useState(remembered().pupil ?? "");
  const address = usePublicUrl()(pathTo("join"));
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title={t("Print cards")} />;
  const chosen = answer.cards.filter(({ pupil }) => pupil === only);
  const options = answer.cards.map((each) => ({
    value: each.pupil,
    label: isolated(nameOf(each)),
  }));
  const choose = (pupil: string) => {
    remember({ pupil });
    setOnly(pupil);
  };
  const footer = (
    <>
      <a class="button" href={pathTo("kept", room.id)}>
        {t("Back to class")}
      </a>
      <button type="button" class="primary" disabled={!options.length} onClick={() => print()}>
        {t("Print")}
      </button>
    </>
  );
  return (
    <Screen kind="page" title={dotted(t("Print cards"), titleOfRoom(room))} footer={footer}>
      <div class="panel unprinted">
        <p>
          {options.length
            ? t("A card lets one pupil play as themselves at home. Keep cards off the projector.")
            : t("Cards show here once the class has pupils.")}
        </p>
        <LoopbackNotice link={address} />
        <Choice
          label={t("Pupils")}
          value={chosen.length ? only : ""}
          options={[{ value: "", label: t("Everyone") }, ...options]}
          onChange={choose}
        />
      </div>
      <ul class="pupil-cards printable">
        {(chosen.length ? chosen : answer.cards).map((card) => (
          <Card key={card.pupil} card={card} title={titleOfRoom(room)} address={address} />
        ))}
      </ul>
    </Screen>
  );
}

function Card({ card, title, address }: { card: PupilCard; title: string; address: string }) {
  const page = (
    <b class="address ltr" translate={false}>
      {withoutScheme(address)}
    </b>
  );
  return (
    <li class="paper">
      <div class="grows">
        <h2 class="hstack">
          <Named face={card.face} />
        </h2>
        <p class="muted">{dotted(title, "Attribute Match")}</p>
        <p>{rich("At home, scan this, or open {page} and type:", { page })}</p>
      </div>
      <Qr
        text={useSecretLink()(card.secret)}
        label={t("QR code of {name}'s card", { name: nameOf(card) })}
      />
      <code>{card.code}</code>
      <p class="muted">{t("Keep this card to yourself, like a key.")}</p>
    </li>
  );
}
