"""The parts of the Odoo module that stand without Odoo. Its `__init__` does not, so it is passed over."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

FOLDER = Path(__file__).parents[3] / "adapters" / "odoo" / "fidara_odoo"

package = sys.modules["fidara_odoo"] = ModuleType("fidara_odoo")
package.__path__ = [str(FOLDER)]
company_rules, id_sets, settings, standard, wire = (
    import_module(f"fidara_odoo.{name}")
    for name in ("company_rules", "id_sets", "settings", "standard", "wire")
)
