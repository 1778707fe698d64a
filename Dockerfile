FROM python:3.15-slim

# Its own layer, so that a change to a lesson does not install everything again.
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt

COPY . .
RUN python -m compileall -q . && useradd --create-home --uid 1000 linreg
USER 1000

# Set the port and the sub-path by variables, not by flags, so that the health check follows.
ENV STREAMLIT_SERVER_HEADLESS=true PORT=8501
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s CMD python -c "\
from os import environ as env; from http.client import HTTPConnection; \
server = HTTPConnection('127.0.0.1', int(env.get('STREAMLIT_SERVER_PORT') or env['PORT'])); \
base = env.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); \
server.request('GET', f'/{base}/_stcore/health'.replace('//', '/')); \
raise SystemExit(server.getresponse().status != 200)"
# With exec, the signal to stop reaches the server.
CMD ["sh", "-c", "exec streamlit run app.py --server.port=${STREAMLIT_SERVER_PORT:-$PORT}"]
