"""A real nginx for the tests."""

import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.browser.driver import ROOT, installed, wait_until_healthy

SURROUNDINGS = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {site}
}}
"""


@contextmanager
def nginx(folder, site, url):
    program = installed("nginx")
    (folder / "nginx.conf").write_text(SURROUNDINGS.format(site=site))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until_healthy(url, process)
            yield url
        finally:
            process.terminate()


def deployed_site(listen, replicas):
    """deploy/nginx.conf, with only its addresses changed."""
    site = (ROOT / "deploy" / "nginx.conf").read_text().replace("listen 8080;", listen)
    for usual, replica in zip((8501, 8502), replicas, strict=True):
        site = site.replace(f"127.0.0.1:{usual};", f"{urlsplit(replica.url).netloc};")
    return site
