from docpatch.package.package import Package
from docpatch.verify.integrity import faults, new_faults
from package.archives import zipped


def found(members):
    return {fault.rule for fault in faults(Package(zipped(members)))}


def blamed(old, new, sources=()):
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    packages = [Package(zipped(members)) for members in (old, new, *sources)]
    return {fault.rule for fault in new_faults(*packages[:2], changed, packages[2:])}


def replaced(members, part, before, after):
    assert before in members[part]
    return {**members, part: members[part].replace(before, after, 1)}
