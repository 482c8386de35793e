"""A contract for import-linter. Its own `protected` type would need one block for each package."""

from importlinter import Contract, ContractCheck, fields, output


class PrivateModules(Contract):
    """The modules inside each package of the containers may be imported only from within that package."""

    containers = fields.ListField(subfield=fields.StringField())
    exceptions = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        reaching_in = {
            f"{importer} -> {inner}"
            for container in self.containers
            for package in graph.find_children(container)
            for inner in graph.find_descendants(package)
            for importer in graph.find_modules_that_directly_import(inner)
            if not f"{importer}.".startswith(f"{package}.")
        }
        broken = sorted(reaching_in - set(self.exceptions))
        return ContractCheck(kept=not broken, metadata={"imports": broken})

    def render_broken_contract(self, check):
        for line in check.metadata["imports"]:
            output.print_error(line)
