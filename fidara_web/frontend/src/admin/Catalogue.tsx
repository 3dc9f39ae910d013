import { ChevronRight, Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { save } from "../chat/download";
import { Button } from "../controls/buttons";
import { SearchBox } from "../controls/fields";
import { Notice } from "../controls/states";
import { Scroller } from "../results/Table";
import { attempt } from "../state/notices";
import { words } from "../words";
import { admin, type CatalogueView, type TableView } from "./api";
import { Heading, Item, Items } from "./Section";
import { Versions } from "./Versions";
import { columnSubject, EditWording, subjectOf } from "./Wording";

const MOST_TABLES = 100;
const MOST_OPEN_FAULTS = 3;
const text = words.admin;
const alsoCalled = (synonyms: string[]) => (synonyms.length ? text.alsoCalled(synonyms) : "");

function TableEntry({ table, onChange }: { table: TableView; onChange: () => void }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden />
        <strong class="sentence">{table.label}</strong>
        <code>{table.name}</code>
        <span class="muted">{text.columnCount(table.columns.length)}</span>
      </summary>
      {[
        table.description,
        alsoCalled(table.synonyms),
        ...table.defaults,
        text.filtersOf(table.filters.map(({ label }) => label)),
      ]
        .filter(Boolean)
        .map((line) => (
          <p key={line} class="muted sentence">
            {line}
          </p>
        ))}
      <div class="edit-table">
        {text.tableWording}
        <EditWording subject={subjectOf("table", table)} onChange={onChange} />
      </div>
      {open && (
        <Scroller label={table.label}>
          <table>
            <thead>
              <tr>
                {Object.values(text.columnHeads).map((head) => (
                  <th key={head} scope="col">
                    {head}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {table.columns.map((column) => {
                const { name, label, type, note, synonyms, references } = column;
                return (
                  <tr key={name}>
                    <td>
                      <div class="editable">
                        {!column.computed && (
                          <EditWording subject={columnSubject(table, column)} onChange={onChange} />
                        )}
                        {label}
                      </div>
                    </td>
                    <td>
                      <code>{name}</code>
                    </td>
                    <td class="muted">{text.types[type]}</td>
                    <td class="words muted">
                      {[
                        column.hidden && text.hidden,
                        note,
                        references && text.refersTo(references),
                        alsoCalled(synonyms),
                      ]
                        .filter(Boolean)
                        .join(" · ")}
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        </Scroller>
      )}
    </details>
  );
}

export function Catalogue({ catalogue, onChange }: { catalogue: CatalogueView; onChange: () => void }) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const fits = (...names: string[]) => names.some((name) => name.toLowerCase().includes(wanted));
  const tables = catalogue.tables.filter((table) =>
    [table, ...table.columns].some(({ name, label, synonyms }) => fits(name, label, ...synonyms)),
  );
  const metrics = catalogue.metrics.filter(({ name, label }) => fits(name, label));
  return (
    <>
      <Heading tab="catalogue">
        <Button
          icon={Download}
          onClick={() => attempt(async () => save(await admin.overlay(), "overlay.yaml"))}
        >
          {text.export}
        </Button>
      </Heading>
      {catalogue.faults.length > 0 && (
        <details class="items faults" open={catalogue.faults.length <= MOST_OPEN_FAULTS}>
          <summary>
            <ChevronRight aria-hidden />
            {text.faults(catalogue.faults.length)}
          </summary>
          {catalogue.faults.map(({ place, message }) => (
            <Item key={place} title={place} lines={[message]} />
          ))}
        </details>
      )}
      <SearchBox label={text.search} value={search} onChange={setSearch} />
      {catalogue.restricted.length > 0 && (
        <Notice tone="locked" text={text.restricted(catalogue.restricted)} />
      )}
      <Items tab="catalogue">
        {tables.slice(0, MOST_TABLES).map((table) => (
          <TableEntry key={table.name} table={table} onChange={onChange} />
        ))}
      </Items>
      {tables.length > MOST_TABLES && <p class="muted">{text.moreTables(tables.length - MOST_TABLES)}</p>}
      {metrics.length > 0 && (
        <>
          <h2>{text.tabs.metrics}</h2>
          <Items tab="metrics">
            {metrics.map((metric) => (
              <Item
                key={metric.name}
                title={metric.label}
                lines={[metric.description, alsoCalled(metric.synonyms)]}
              >
                <code>{metric.name}</code>
                <EditWording subject={subjectOf("metric", metric)} onChange={onChange} />
              </Item>
            ))}
          </Items>
        </>
      )}
      <Versions
        kind="wording"
        current={catalogue}
        summary={(wording: object) =>
          Object.values(wording)
            .flat()
            .filter((each) => typeof each === "string")
            .join(" · ")
        }
        onChange={onChange}
      />
    </>
  );
}
