package io.ocellus.spark.web;

import java.io.IOException;
import org.apache.hc.client5.http.HttpRequestRetryStrategy;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.EndpointDetails;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;

/** A server may close an idle connection just as a request is sent on it. That costs no try. */
final class ResendOnStaleConnection implements HttpRequestRetryStrategy {
  @Override
  public boolean retryRequest(
      HttpRequest request, IOException failure, int sent, HttpContext context) {
    EndpointDetails connection = HttpClientContext.cast(context).getEndpointDetails();
    return sent == 1
        && failure instanceof NoHttpResponseException
        && connection != null
        && connection.getResponseCount() > 0;
  }

  @Override
  public boolean retryRequest(HttpResponse reply, int sent, HttpContext context) {
    return false;
  }

  @Override
  public TimeValue getRetryInterval(HttpResponse reply, int sent, HttpContext context) {
    return TimeValue.ZERO_MILLISECONDS;
  }
}
