import "../styles/admin.css";
import { useState } from "preact/hooks";
import { Choice, namesOf } from "../controls/buttons";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { words } from "../words";
import { Trail } from "../writes/Trail";
import { admin } from "./api";
import { Catalogue } from "./Catalogue";
import { Defined } from "./Defined";
import { Verified } from "./questions";
import { Review } from "./Review";
import type { Tab } from "./Section";
import { Usage } from "./Usage";

export function Admin() {
  const [tab, setTab] = useState<Tab>("catalogue");
  const loaded = useLoad(admin.catalogue);
  const { sections, tabs } = words.admin;

  function section() {
    if (tab === "verified") return <Verified />;
    if (tab === "writes") return <Trail />;
    if (tab === "usage") return <Usage />;
    return (
      <Await loaded={loaded}>
        {(catalogue) =>
          tab === "catalogue" ? (
            <Catalogue catalogue={catalogue} onChange={loaded.reload} />
          ) : tab === "failed" ? (
            <Review catalogue={catalogue} onChange={loaded.reload} />
          ) : (
            <Defined key={tab} kind={tab} catalogue={catalogue} onChange={loaded.reload} />
          )
        }
      </Await>
    );
  }

  return (
    <div class="admin">
      <div>
        <Choice label={sections} names={namesOf(tabs)} labels={tabs} value={tab} onChange={setTab} />
        {section()}
      </div>
    </div>
  );
}
