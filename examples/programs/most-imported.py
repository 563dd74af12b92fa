# Which of Sluice's packages do the others lean on most, and how large are they?
import asyncio
import re
from collections import Counter

found = await tools.fs.search_files(path=".", pattern="*/src/**/*.ts", excludePatterns=["**/node_modules"])
paths = found["content"].split("\n")
files = await asyncio.gather(*(tools.fs.read_text_file(path=path) for path in paths))
texts = [file["content"] for file in files]

lines = Counter()
for path, text in zip(paths, texts):
    lines[re.search(r"([\w-]+).src.(?!.*\bsrc\b)", path)[1]] += text.count("\n")
imported_by = {name: sum(bool(re.search(f"from '@sluice/{name}['/]", text)) for text in texts) for name in lines}

top = sorted(lines, key=lambda name: (-imported_by[name], lines[name]))[:3]
return [f"@sluice/{name}: imported by {imported_by[name]} files, {lines[name]} lines long" for name in top]
